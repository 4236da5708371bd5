# Two plugins from one source, which a program with kernels of its own loads, unloads and loads again.
for step in 1 100; do
    nvcc -shared -Xcompiler -fPIC,-fvisibility=hidden -DSTEP=$step "$SOURCE/plugin.cu" -o libplugin$step.so
done
nvcc "$SOURCE/main.cu" -o program -ldl
