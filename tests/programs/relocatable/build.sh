# As CMake's separable compilation does it: part of the device code lies in an archive, and g++ links.
for name in main functions library; do
    nvcc -dc "$SOURCE/$name.cu" -o "$name.o"
done
ar rcs libparts.a functions.o library.o
nvcc -dlink main.o -L. -lparts -o device.o
g++ main.o device.o -L. -lparts -L"$CUDA_HOME/lib64" -Wl,-rpath,"$CUDA_HOME/lib64" -lcudart -o program
