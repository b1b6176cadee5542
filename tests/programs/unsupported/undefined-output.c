// options: --rules sv-comp
// verdict: true
void show(long);
int main(void) { show(1); }
