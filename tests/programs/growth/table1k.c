// options: --malloc-never-fails
// verdict: true
// large: yes
#include <stdlib.h>
#include <string.h>
#include <stdio.h>
struct e{struct e*n;}*t[256]; int main(void){ while(getchar()!=EOF){int h=rand()%256; struct e*p=malloc(sizeof*p); p->n=t[h]; t[h]=p;} }
