// Calls each method of Kinds with a few numbers, and prints its name with what happened.
class RunKinds {
  public static void main(String[] args) throws Exception {
    for (java.lang.reflect.Method method : Kinds.class.getDeclaredMethods()) {
      if (method.getName().equals("main")) continue;
      for (int n = -2; n < 6; n++) {
        try {
          method.invoke(null, n);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
          System.out.println(method.getName() + (thrown.getCause() instanceof AssertionError ? " asserts" : " throws"));
        }
      }
    }
  }
}
