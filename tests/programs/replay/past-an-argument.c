// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
int main(int argc, char **argv) { return argc > 1 && argv[1][1] == 'x'; }
