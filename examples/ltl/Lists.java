public class Lists {
  static class Item {
    Item next;
  }

  static Item reverse(Item x) {
    Item y = null;
    while (x != null) {
      Item next = x.next;
      x.next = y;
      y = x;
      x = next;
    }
    return y;
  }

  // Fails on a list of odd length.
  static int pairs(Item x) {
    int count = 0;
    for (; x != null; x = x.next.next) count++;
    return count;
  }

  static Item build(int length) {
    Item list = null;
    for (int i = 0; i < length; i++) {
      Item item = new Item();
      item.next = list;
      list = item;
    }
    return list;
  }

  public static void main(String[] args) {
    reverse(build(args.length));
  }

  static void countPairs(int length) {
    pairs(build(length));
  }
}
