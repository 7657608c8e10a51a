package incidents;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** One thread holds a lock for long. Its victims then hand the lock to each other. */
final class Locks {
    private Locks() {}

    static void prepare(Stage stage, String form) throws InterruptedException {
        // The profile takes a thread dump once a minute, which is longer than these runs.
        stage.recording().enable("jdk.ThreadDump").with("period", "everyChunk");
        switch (form) {
            case "deadlock":
                deadlock(stage);
                break;
            case "convoy":
                convoy(stage);
                break;
            case "stuck":
                neverRelease(stage);
                break;
            default:
                holdForLong(stage, form);
        }
    }

    private static void holdForLong(Stage stage, String form) {
        String holder = stage.name("refresher");
        int hold = stage.size(450);
        Stage.Work victim;
        Stage.Work culprit;
        if (form.equals("reentrant")) {
            Ledger ledger = new Ledger();
            stage.blame("lock-contention", holder, Ledger.class, "reconcile");
            stage.tell("object", "ReentrantLock");
            victim = ledger::post;
            culprit = () -> ledger.reconcile(hold);
        } else {
            Catalog catalog = new Catalog();
            stage.blame("lock-contention", holder, Catalog.class, "reload");
            stage.tell("object", Catalog.class.getName());
            victim = catalog::lookUp;
            culprit = () -> catalog.reload(hold, form.equals("computing"));
        }
        stage.repeat(holder, stage.size(700), culprit);
        String pool = stage.name("checkout");
        stage.acquit(pool, Catalog.class, "lookUp");
        stage.acquit(pool, Ledger.class, "post");
        for (int i = stage.size(7); i > 0; i--) {
            stage.repeat(pool + "-" + i, 30 + i, victim);
        }
    }

    /** All hold it alike, so the method is to blame and no thread is. */
    private static void convoy(Stage stage) {
        AuditLog log = new AuditLog();
        String pool = stage.name("checkout");
        int hold = stage.size(30);
        stage.blame("lock-contention", null, AuditLog.class, "append");
        stage.tell("object", Object.class.getName());
        stage.tell("innocent_thread", pool);
        for (int i = stage.size(8); i > 0; i--) {
            stage.repeat(pool + "-" + i, 20, () -> log.append(hold));
        }
    }

    /** The waits begin before the recording and outlast it, so they leave no event. */
    private static void neverRelease(Stage stage) throws InterruptedException {
        Catalog catalog = new Catalog();
        String holder = stage.name("refresher");
        String pool = stage.name("checkout");
        stage.blame("lock-contention", holder, Catalog.class, "reload");
        stage.tell("object", Catalog.class.getName());
        stage.acquit(pool, Catalog.class, "lookUp");
        Thread thread = new Thread(Stage.unchecked(() -> catalog.reload(1_000_000, false)), holder);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(10);
        }
        for (int i = stage.size(3); i > 0; i--) {
            new Thread(Stage.unchecked(catalog::lookUp), pool + "-" + i).start();
        }
    }

    private static void deadlock(Stage stage) {
        Account first = new Account();
        Account second = new Account();
        String payer = stage.name("payments");
        String refunder = stage.name("refunds");
        stage.blame("lock-contention", payer, Account.class, "transfer");
        stage.tell("thread", refunder);
        stage.tell("object", Account.class.getName());
        stage.repeat(payer, 1500, () -> first.transfer(second));
        stage.repeat(refunder, 1500, () -> second.transfer(first));
        String victim = stage.name("auditor");
        stage.acquit(victim, Account.class, "audit");
        stage.repeat(victim, 2500, first::audit);
    }

    static final class Catalog {
        synchronized void lookUp() throws InterruptedException {
            Thread.sleep(1);
        }

        synchronized void reload(long millis, boolean computes) throws InterruptedException {
            if (computes) {
                Spikes.SearchIndex.rebuild(millis);
            } else {
                Thread.sleep(millis);
            }
        }
    }

    static final class Ledger {
        private final Lock lock = new ReentrantLock();

        void post() throws InterruptedException {
            lock.lock();
            try {
                Thread.sleep(1);
            } finally {
                lock.unlock();
            }
        }

        void reconcile(long millis) throws InterruptedException {
            lock.lock();
            try {
                Thread.sleep(millis);
            } finally {
                lock.unlock();
            }
        }
    }

    static final class AuditLog {
        private final Object lock = new Object();

        void append(long millis) throws InterruptedException {
            synchronized (lock) {
                Thread.sleep(millis);
            }
        }
    }

    static final class Account {
        synchronized void transfer(Account other) throws InterruptedException {
            Thread.sleep(500);
            synchronized (other) {
                Stage.total++;
            }
        }

        synchronized void audit() {
            Stage.total++;
        }
    }
}
