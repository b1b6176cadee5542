// verdict: unknown
// says: a _Bool that is read may hold neither 0 nor 1
int main(void) {
  _Bool flag;
  int counts[2] = {0};
  return counts[flag];
}
