/* Weak, so that any number of copies link into a program. */
__attribute__((weak)) int main(void) { return 0; }
