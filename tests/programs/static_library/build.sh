# A library by nvcc, in a program that gcc and g++ compile and link, as a makefile would.
nvcc --lib -O3 -std=c++17 -gencode arch=compute_80,code=compute_80 "$SOURCE/histogram.cu" -o libhistogram.a
gcc -std=c99 -Wall -Werror -I"$CUDA_HOME/include" -c "$SOURCE/buffers.c"
g++ -Wall -Werror -I"$CUDA_HOME/include" -c "$SOURCE/main.cpp"
g++ main.o buffers.o -o program -L. -lhistogram -L"$CUDA_HOME/lib64" -lcudart -Wl,-rpath,"$CUDA_HOME/lib64"
