// options: --malloc-never-fails
// verdict: true
#include "../common.h"
int main(void) {
  int width = any(), height = any();
  if (width < 1 || width > 30000) width = 1;
  if (height < 1 || height > 30000) height = 1;
  char* pixels = malloc(width * height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) pixels[x + width * y] = 0;
  free(pixels);
}
