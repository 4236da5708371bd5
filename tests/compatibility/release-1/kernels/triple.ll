target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @triple(i32 %value, ptr %out) {
  %product = mul i32 %value, 3
  store i32 %product, ptr %out, align 4
  ret void
}
