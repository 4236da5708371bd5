#define EXTRA 100
