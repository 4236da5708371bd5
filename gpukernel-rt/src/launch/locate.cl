// Tells the host where a buffer lies.
kernel void locate(global ulong *answer, global const uchar *buffer) { *answer = (ulong)buffer; }
