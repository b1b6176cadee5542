// Uses each family of bytecodes that Cairn translates, as a seed for the fuzzer.
class Opcodes {
  static final int LIMIT = 100000;
  static Opcodes first = new Opcodes();
  Opcodes next;
  int key;

  int dense(int n) {
    switch (n) {
      case 1: return key++;
      case 2: return -n << 3;
      case 3: return n % 1000 ^ LIMIT;
      default: return next == null ? 0 : next.dense(n - 1);
    }
  }

  static boolean sparse(int n) {
    switch (n) {
      case -70000: return true;
      case 9: first = first.next;
    }
    return first != first.next;
  }

  public static void main(String[] args) {
    for (int i = 0; i < args.length; i++) first.next = new Opcodes();
    assert sparse(first.dense(2));
    System.out.println("done");
  }
}
