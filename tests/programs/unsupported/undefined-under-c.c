// verdict: unknown
void show(long);
int main(void) { show(1); }
