// options: --malloc-never-fails
// verdict: true
// large: yes
#include <stdlib.h>
#include <string.h>
#include <stdio.h>
int g[200][200]; int main(void){ for(int k=0;k<10;k++) g[rand()%200][rand()%200]=1; }
