// Calls the contest's class, which may be in any package. What it prints goes to standard error.
public class BivalentMain {
    public static void main(java.lang.String[] words) throws java.lang.Throwable {
        java.io.PrintStream answer = System.out;
        System.setOut(System.err);
        java.io.BufferedReader input = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        String[] board = new String[Integer.parseInt(input.readLine())];
        for (int row = 0; row < board.length; row++) board[row] = input.readLine();

        Class<?> solution = Class.forName("{class}");
        java.lang.reflect.Constructor<?> constructor = solution.getDeclaredConstructor();
        java.lang.reflect.Method method = solution.getDeclaredMethod("placeKnights", String[].class);
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            String[] rows = (String[]) method.invoke(constructor.newInstance(), (Object) board);
            if (rows == null) throw new NullPointerException("placeKnights returned null");
            answer.println(rows.length);
            for (String row : rows) answer.println(row);
            answer.flush();
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
