// Each method's comment has its verdicts for memsafety and unreach-call. The test also runs it on a virtual machine.
class Kinds {
  interface Shape {
    int corners();
    default int sides() { return corners(); }
  }
  interface Round extends Shape {
    default int sides() { return 1; }
  }
  static class Square implements Shape {
    public int corners() { return 4; }
    private int secret() { return 1; }
    int tell() { return secret(); }
  }
  static class Chipped extends Square {
    public int corners() { return 5; }
    int secret() { return 2; }
  }
  static class Circle implements Shape, Round {
    public int corners() { return 0; }
  }
  record Pair<A, B>(A first, B second) {}

  static class Stack<T> {
    class Node {
      T item;
      Node next;
    }
    Node top;
    void push(T item) {
      Node node = new Node();
      node.item = item;
      node.next = top;
      top = node;
    }
    T pop() {
      T item = top.item;
      top = top.next;
      return item;
    }
  }

  static class Vector<T> {
    Object[] items = new Object[1];
    int size;
    void add(T item) {
      if (size == items.length) items = java.util.Arrays.copyOf(items, 2 * size);
      items[size++] = item;
    }
    T get(int i) { return (T) items[i]; }
  }

  static void dispatch(int n) { // true true
    Shape shape = n == 0 ? new Square() : n == 1 ? new Chipped() : new Circle();
    assert shape.sides() == (n == 0 ? 4 : n == 1 ? 5 : 1);
    assert shape instanceof Square == (n == 0 || n == 1);
    assert new Chipped().tell() == 1;
  }
  static void goodCast(int n) { // true true
    Object thing = n > 0 ? new Chipped() : n < 0 ? "text" : null;
    if (thing instanceof Square square) assert square.corners() == 5;
    if (n <= 0) assert ((String) thing == null) == (n == 0);
  }
  static void badCast(int n) { // false unknown
    Object thing = n == 2 ? new Circle() : new Chipped();
    Square square = (Square) thing;
  }
  static void genericList(int n) { // true true
    Stack<Square> stack = new Stack<>();
    for (int i = 0; i < n; i++) stack.push(new Square());
    while (stack.top != null) assert stack.pop().corners() == 4;
  }
  static void pollutedList(int n) { // false unknown
    Stack<Square> stack = new Stack<>();
    for (int i = 0; i < n; i++) ((Stack) stack).push(i == 2 ? new Circle() : new Square());
    while (stack.top != null) stack.pop().corners();
  }
  static void records(int n) { // true true
    Pair<Integer, Square> pair = new Pair<>(n, new Square());
    assert pair.first() == n && pair.second().corners() == 4;
    assert pair.first().equals(n) && !pair.first().equals(pair) && pair.second().equals(pair.second());
  }
  static void boxes(int n) { // true true
    Integer one = 1, same = 1;
    Comparable<Integer> two = 2;
    assert one == same && two.compareTo(one) == 1 && one.compareTo(2) == -1;
  }
  static void largeBoxes(int n) { // unknown unknown
    Integer one = 1000, other = 1000;
    if (one == other) n++;
  }
  static void sameText(int n) { // unknown unknown
    Object one = "a", other = "b";
    assert (String) one != other;
  }
  static void unboxedNull(int n) { // false unknown
    Integer number = n == 1 ? null : (Integer) n;
    n = number;
  }
  static void array(int n) { // true true
    if (n < 0) return;
    int[] numbers = new int[n];
    for (int i = 0; i < numbers.length; i++) numbers[i] = i;
    assert numbers.length == n;
  }
  static void pastTheEnd(int n) { // false unknown
    int[] numbers = new int[3];
    if (n >= 0 && n <= 3) numbers[n]++;
  }
  static void beforeTheStart(int n) { // false unknown
    int[] numbers = new int[3];
    if (n >= -1 && n < 3) n = numbers[n];
  }
  static void negativeLength(int n) { // false unknown
    if (n < 4) n = new int[0][n].length;
  }
  static void emptyElement(int n) { // false unknown
    Square[] squares = {new Square(), null};
    squares[n & 1].corners();
  }
  static void wrongElement(int n) { // false unknown
    Shape[] shapes = new Square[1];
    shapes[0] = n == 3 ? new Circle() : new Chipped();
  }
  static void narrow(int n) { // true true
    byte[] bytes = {127};
    char[] letters = {0};
    bytes[0]++;
    letters[0]--;
    assert bytes[0] == -128 && letters[0] == 65535 && (short) (letters[0] + 2) == 1;
  }
  static void grid(int n) { // true true
    int[][] rows = new int[2][3];
    rows[1][2] = 7;
    Object row = rows[1].clone();
    System.arraycopy(row, 1, rows[0], 0, 2);
    assert rows[0][1] == 7 && row instanceof int[] && !(row instanceof Object[]) && (Object) rows instanceof Object[];
  }
  static void copyTooMuch(int n) { // false unknown
    if (n >= 0 && n <= 3) System.arraycopy(new int[3], 1, new int[5], 0, n);
  }
  static void vector(int n) { // true true
    Vector<Integer> vector = new Vector<>();
    for (int i = 0; i < 5; i++) vector.add(i * i);
    assert vector.get(3) == 9;
  }
  static void wrongClaim(int n) { // true false
    Shape shape = n == 2 ? new Chipped() : new Square();
    assert shape.sides() == 4;
  }
  static void nullString(int n) { // false unknown
    String text = null;
    text.length();
  }
  static void nullObject(int n) { // false unknown
    Object thing = null;
    thing.hashCode();
  }
  static void nullList(int n) { // false unknown
    java.util.List<String> list = null;
    list.size();
  }
  static void nullWithLongResult(int n) { // false unknown
    java.util.Date date = null;
    date.getTime();
  }
  static void dividesByZero(int n) { // false unknown
    int quotient = 7 / n;
  }
  static void remainderOfZero(int n) { // false unknown
    int remainder = 7 % (n - 2);
  }
  static void divisionWraps(int n) { // true true
    if (n == -1) assert Integer.MIN_VALUE / n == Integer.MIN_VALUE && Integer.MIN_VALUE % n == 0 && 7 / n == -7;
    if (n == -2) assert 7 / n == -3 && 7 % n == 1;
  }
  static void libraryMethod(int n) { // unknown unknown
    new Square().hashCode();
  }

  public static void main(String[] args) { // true true
    for (String argument : args) assert argument != null && (Object) args instanceof String[];
  }
}
