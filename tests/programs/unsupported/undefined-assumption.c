// options: --rules sv-comp
// verdict: unknown
void assume_that(long);
int main(void) { assume_that(1); }
