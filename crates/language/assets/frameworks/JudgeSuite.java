package judge.driver;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/**
 * Runs JUnit 4 and 5 tests, and tells the judge what they do. The engine's `suite/readers/driver_lines.rs`
 * describes the lines.
 * The arguments are the folder of classes, and the simple names of the teacher's.
 */
public final class JudgeSuite implements TestExecutionListener {
    private static final int LONGEST_FIELD = 8000;
    private static final Set<String> SKIPPED = new HashSet<>();
    /** Of the tests that come into being during the run, the unique ids of those that are to be skipped. */
    private static final Set<String> SKIPPED_LATE = ConcurrentHashMap.newKeySet();
    private static PrintStream channel;
    private TestPlan plan;

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            SKIPPED.add(line);
        }
        // Students close System.out, which must not close our channel.
        channel = new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), true, "UTF-8") {
            @Override
            public void close() {
                flush();
            }
        };
        System.setOut(channel);

        Set<String> ownClasses = new HashSet<>(Arrays.asList(arguments).subList(1, arguments.length));
        ClassNameFilter isOwn = name -> FilterResult.includedIf(ownClasses.contains(outermostSimpleName(name)));
        PostDiscoveryFilter isWanted = test -> FilterResult.includedIf(!isSkipped(test));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClasspathRoots(Collections.singleton(Paths.get(arguments[0]))))
            .filters(isOwn, isWanted)
            .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        // JUnit lets an OutOfMemoryError through, and its own threads would then keep the process alive.
        Thread.currentThread().setUncaughtExceptionHandler(new Ender());
        LauncherFactory.create().execute(request.build(), new JudgeSuite());
        send("done");
        // A thread that the student left running is not worth waiting for.
        System.exit(0);
    }

    private static String outermostSimpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1).split("\\$")[0];
    }

    private static boolean isSkipped(TestDescriptor test) {
        for (TestDescriptor above = test; above != null; above = above.getParent().orElse(null)) {
            String scope = classScope(above.getSource());
            if (scope != null) {
                String id = escape(scope + test.getLegacyReportingName());
                return SKIPPED.contains(scope) || SKIPPED.contains(id) || SKIPPED.contains(id + "[");
            }
        }
        return false;
    }

    /** How the ids of a class's tests begin, or null if the source is no class. */
    private static String classScope(Optional<TestSource> source) {
        if (source.isPresent() && source.get() instanceof ClassSource) {
            return ((ClassSource) source.get()).getClassName() + "#";
        }
        return null;
    }

    private String idOf(TestIdentifier test) {
        for (TestIdentifier above = test; above != null; above = plan.getParent(above).orElse(null)) {
            String scope = classScope(above.getSource());
            if (scope != null) {
                return scope + test.getLegacyReportingName();
            }
        }
        return test.getLegacyReportingName();
    }

    /** How the ids of a container's tests begin. That of an engine is empty. */
    private String scopeOf(TestIdentifier container) {
        String scope = classScope(container.getSource());
        if (scope != null) {
            return scope;
        }
        return container.getParentId().isPresent() ? idOf(container) + "[" : "";
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        if (SKIPPED.contains(escape(idOf(test)))) {
            SKIPPED_LATE.add(test.getUniqueId());
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        send("skip", idOf(test));
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            send("start", idOf(test));
        } else {
            send("load", scopeOf(test));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
        Throwable cause = result.getThrowable().orElse(new AssertionError());
        if (test.isTest() && hasFailed) {
            sendFailure(kindOf(cause), idOf(test), cause);
            if (kindOf(cause).equals("timeout")) {
                // The test's thread may run on at the cost of later tests, so those get a new process.
                Runtime.getRuntime().halt(0);
            }
        } else if (test.isTest()) {
            send(result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? "pass" : "skip", idOf(test));
        } else if (hasFailed) {
            sendFailure("broken", scopeOf(test), cause);
            for (TestIdentifier inner : plan.getDescendants(test)) {
                if (inner.isContainer()) {
                    sendFailure("broken", scopeOf(inner), cause);
                }
            }
        }
    }

    private static String kindOf(Throwable cause) {
        if (cause instanceof AssertionError) {
            String message = String.valueOf(cause.getMessage());
            return message.matches("(?s).*execution (timed out after|exceeded timeout of) .*") ? "timeout" : "fail";
        }
        String name = cause.getClass().getSimpleName();
        return name.equals("TimeoutException") || name.equals("TestTimedOutException") ? "timeout" : "error";
    }

    private static void sendFailure(String kind, String id, Throwable cause) {
        boolean isPlainAssertion = cause instanceof AssertionError && cause.getMessage() != null;
        String message = isPlainAssertion ? cause.getMessage() : cause.toString();
        if (cause.getCause() != null && !(cause instanceof AssertionError)) {
            message += "\ncaused by " + cause.getCause();
        }
        if (cause instanceof AssertionFailedError && ((AssertionFailedError) cause).isActualDefined()) {
            AssertionFailedError compared = (AssertionFailedError) cause;
            String expected = compared.isExpectedDefined() ? compared.getExpected().getStringRepresentation() : "";
            send(kind, id, message, placeOf(cause), expected, compared.getActual().getStringRepresentation());
        } else {
            send(kind, id, message, placeOf(cause));
        }
    }

    private static String placeOf(Throwable cause) {
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|junit|org\\.(junit|opentest4j|assertj|hamcrest))\\..*")) {
                return frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return "";
    }

    private static void send(String kind, String... fields) {
        StringBuilder line = new StringBuilder(kind.equals("start") ? "\026" : "\027").append("judge\t").append(kind);
        for (String field : fields) {
            line.append('\t').append(escape(String.valueOf(field)));
        }
        channel.print(line.append('\n'));
    }

    private static String escape(String field) {
        String start = field.substring(0, Math.min(field.length(), LONGEST_FIELD));
        return start.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")
            .replace('\026', '?').replace('\027', '?');
    }

    private static final class Ender implements Thread.UncaughtExceptionHandler {
        private final PrintStream errors = System.err;

        @Override
        public void uncaughtException(Thread thread, Throwable cause) {
            try {
                errors.print("Exception in thread \"main\" ");
                cause.printStackTrace(errors);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    /** Skips single runs of parameterised tests and of test factories, which no filter sees. */
    public static final class Skipper implements ExecutionCondition, InvocationInterceptor {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            boolean isSkipped = SKIPPED_LATE.contains(context.getUniqueId());
            return isSkipped ? ConditionEvaluationResult.disabled("") : ConditionEvaluationResult.enabled("");
        }

        // JUnit has dropped this form in version 6, so it is not marked as an override.
        public void interceptDynamicTest(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
            if (SKIPPED_LATE.contains(context.getUniqueId())) {
                invocation.skip();
            } else {
                invocation.proceed();
            }
        }
    }
}
