// verdict: unknown
// says: undefined-function.c:4: a call of 'other'
void other(void);
int main(void) { other(); }
