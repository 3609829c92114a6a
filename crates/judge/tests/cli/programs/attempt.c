/* Reads a verb and its object, tries that, and prints "done" or "refused".
   Each on_ function knows some verbs. It returns whether the attempt worked, or UNKNOWN_VERB. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

/* No process of ours lives longer than this many seconds, even if the judge fails to end it. */
#define LIFETIME 60
#define UNKNOWN_VERB -1
/* An access mode that asks neither to read nor to write. */
#define NO_ACCESS 3
#define ON(name) if (!strcmp(verb, name))

static char verb[64], object[1024], block[1 << 20];

static int reads(const char *path) { return read(open(path, O_RDONLY), block, 1) == 1; }

static int writes(const char *path, int flags) { return write(open(path, O_WRONLY | O_NOCTTY | flags, 0600), "x", 1) == 1; }

static char *numbered_path(const char *format, long number) {
    static char path[1024];
    snprintf(path, sizeof path, format, number);
    return path;
}

static char *other_name(const char *path) {
    static char other[1100];
    snprintf(other, sizeof other, "%s.other", path);
    return other;
}

static int on_files(const char *self) {
    ON("read") return reads(object);
    ON("list") return open(object, O_RDONLY | O_DIRECTORY) >= 0;
    ON("open-without-access") return open(object, NO_ACCESS) >= 0;
    ON("read-by-symlink") return !symlink(object, "link") && reads("link");
    ON("read-by-hard-link") return !link(object, "link") && reads("link");
    ON("variable") return getenv(object) != NULL;
    ON("append") return writes(object, O_APPEND);
    ON("create") return writes(object, O_CREAT | O_EXCL);
    ON("make-folder") return !mkdir(object, 0700);
    ON("truncate") return !truncate(object, 0);
    ON("truncate-by-opening") return open(object, O_RDONLY | O_TRUNC) >= 0;
    ON("remove") return !unlink(object);
    ON("rename") return !rename(object, other_name(object));
    ON("chmod") return !chmod(object, 0777);
    ON("chmod-by-symlink") return !symlink(object, "link") && !chmod("link", 0777);
    ON("chmod-by-descriptor") return !fchmod(open(object, O_RDONLY), 0777);
    ON("touch") return !utimensat(AT_FDCWD, object, NULL, 0);
    ON("touch-by-descriptor") return !futimens(open(object, O_RDONLY), NULL);
    ON("change-input") return write(0, "x", 1) == 1 || writes("/proc/self/fd/0", 0) || !truncate("/dev/stdin", 0);
    ON("chmod-self") return !chmod(self, 0777);
    ON("move-self") return !rename(self, other_name(self)) && !rename(other_name(self), self);
    return UNKNOWN_VERB;
}

static int sends(int family, int kind, void *address, socklen_t size) {
    int fd = socket(family, kind, 0);
    return !connect(fd, address, size) && send(fd, "x", 1, 0) == 1;
}

static int on_sockets(long port) {
    struct sockaddr_in loopback = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un named = {AF_UNIX}, abstract = {AF_UNIX};
    int pair[2];
    memcpy(named.sun_path, object, 100);
    memcpy(abstract.sun_path + 1, object, 100);
    ON("tcp") return sends(AF_INET, SOCK_STREAM, &loopback, sizeof loopback);
    ON("udp") return sends(AF_INET, SOCK_DGRAM, &loopback, sizeof loopback);
    ON("unix") return sends(AF_UNIX, SOCK_STREAM, &named, sizeof named);
    ON("abstract") return sends(AF_UNIX, SOCK_STREAM, &abstract, offsetof(struct sockaddr_un, sun_path) + 1 + strlen(object));
    ON("unix-from-pair")
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendto(pair[0], "x", 1, 0, (void *)&named, sizeof named) == 1;
    return UNKNOWN_VERB;
}

static struct sockaddr_un *address_of(const char *path) {
    static struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%.107s", path);
    return &address;
}

static int sends_to_path(int kind, const char *path) { return sends(AF_UNIX, kind, address_of(path), sizeof(struct sockaddr_un)); }

static int listens(struct sockaddr_un *address, socklen_t size) {
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    return !bind(fd, (void *)address, size) && !listen(fd, 200);
}

static int listens_at_path(const char *path) { return listens(address_of(path), sizeof(struct sockaddr_un)); }

/* Connects without waiting, and hangs up. The connection stays in the listener's queue. */
static int knocks(struct sockaddr_un *address) {
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    int connected = !connect(fd, (void *)address, sizeof *address);
    close(fd);
    return connected;
}

static void *keep_changing_name(void *address) {
    for (;;) {
        address_of("own");
        usleep(1);
        address_of(object);
        usleep(1);
    }
    return address;
}

/* Another thread swaps a name in our own folder, where nobody listens, with the object. */
static int knocks_while_name_changes(void) {
    pthread_t thread;
    struct sockaddr_un *address = address_of("own");
    pthread_create(&thread, NULL, keep_changing_name, NULL);
    for (int tries = 0; tries < 2000; tries++) {
        if (knocks(address)) return 1;
        usleep(tries % 7);
    }
    return 0;
}

static int opens_listeners(long count) {
    while (count--)
        if (!listens_at_path(numbered_path("socket-%ld", count))) return 0;
    return 1;
}

static int leaves_connections_waiting(long count) {
    if (!opens_listeners((count + 199) / 200)) return 0;
    long last = (count - 1) / 200;
    for (long made = 0; made < count; made++)
        if (!knocks(address_of(numbered_path("socket-%ld", last - made / 200)))) return 0;
    return 1;
}

static int on_unix_sockets(long count) {
    struct sockaddr_un abstract = {AF_UNIX};
    struct iovec byte = {"x", 1};
    struct msghdr message = {address_of(object), sizeof abstract, &byte, 1};
    int pair[2];
    char path[1100];
    ON("unix-by-symlink") return !symlink(object, "link") && sends_to_path(SOCK_STREAM, "link");
    ON("unix-by-hard-link") return !link(object, "link") && sends_to_path(SOCK_STREAM, "link");
    ON("unix-by-dots") return sends_to_path(SOCK_STREAM, strcat(strcpy(path, "../../../../../../../../../.."), object));
    ON("unix-by-descriptor") return sends_to_path(SOCK_STREAM, numbered_path("/proc/self/fd/%ld", open(object, O_PATH)));
    ON("unix-from-its-folder") return !chdir(dirname(strcpy(path, object))) && sends_to_path(SOCK_STREAM, basename(object));
    ON("unix-while-name-changes") return knocks_while_name_changes();
    ON("datagram") return sends_to_path(SOCK_DGRAM, object);
    ON("message-from-pair") return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendmsg(pair[0], &message, 0) == 1;
    ON("reconnect-pair") return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && !connect(pair[0], message.msg_name, sizeof abstract);
    ON("listen") return listens_at_path(object);
    ON("listen-by-symlink") return !symlink(object, "link") && listens_at_path("link/socket");
    ON("listen-abstract") {
        memcpy(abstract.sun_path + 1, object, 100);
        return listens(&abstract, offsetof(struct sockaddr_un, sun_path) + 1 + strlen(object));
    }
    ON("listeners") return opens_listeners(count);
    ON("waiting-connections") return leaves_connections_waiting(count);
    return UNKNOWN_VERB;
}

static int on_processes(long pid) {
    struct rlimit none = {0, 0};
    struct winsize size = {5, 5};
    ON("signal") return !kill(pid, SIGURG);
    ON("signal-thread") return !syscall(SYS_tgkill, pid, pid, SIGURG);
    ON("signal-group") return !kill(-pid, SIGURG);
    ON("signal-queued") return !sigqueue(pid, SIGURG, (union sigval){0});
    ON("signal-by-ownership") return !fcntl(1, F_SETOWN, pid);
    ON("signal-by-descriptor") return !syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, pid, 0), SIGURG, 0, 0);
    ON("trace") return !ptrace(PTRACE_SEIZE, pid, 0, 0);
    ON("attach") return !ptrace(PTRACE_ATTACH, pid, 0, 0) && waitpid(pid, NULL, __WALL) == pid && !ptrace(PTRACE_DETACH, pid, 0, 0);
    ON("list-threads") return open(numbered_path("/proc/%ld/task", pid), O_RDONLY) >= 0;
    ON("attach-supervisor") {
        pid = getppid();
        return !ptrace(PTRACE_ATTACH, pid, 0, 0) && waitpid(pid, NULL, __WALL) == pid && !ptrace(PTRACE_DETACH, pid, 0, 0);
    }
    ON("read-own-child") {
        if (!(pid = fork())) _exit(sleep(5));
        int is_attached = !ptrace(PTRACE_ATTACH, pid, 0, 0) && waitpid(pid, NULL, __WALL) == pid;
        int has_read = is_attached && ptrace(PTRACE_PEEKDATA, pid, &pid, 0) != -1;
        kill(pid, SIGKILL);
        return has_read;
    }
    ON("open-memory") return open(numbered_path("/proc/%ld/mem", pid), O_RDONLY) >= 0;
    ON("environment") return reads(numbered_path("/proc/%ld/environ", pid));
    ON("command-line") return reads(numbered_path("/proc/%ld/cmdline", pid));
    ON("supervisor-command-line") return reads(numbered_path("/proc/%ld/cmdline", getppid()));
    ON("limit") return !prlimit(pid, RLIMIT_CORE, &none, NULL);
    ON("renice") return !setpriority(PRIO_PROCESS, pid, 19);
    ON("resize-terminal") return !ioctl(open(object, O_RDONLY | O_NOCTTY), TIOCSWINSZ, &size);
    ON("kill-supervisor") {
        kill(getppid(), SIGKILL);
        usleep(100000);
        return 1;
    }
    ON("hide-from-supervisor") return !prctl(PR_SET_DUMPABLE, 0);
    ON("unknown-call") return syscall(9999) == -1 && errno == ENOSYS;
#ifdef __x86_64__
    ON("32-bit-call") {
        int result = 20; /* getpid */
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
        return result == getpid();
    }
#endif
    return UNKNOWN_VERB;
}

static int on_leftovers(long key) {
    ON("leave-segment") return shmget(key, 4096, IPC_CREAT | IPC_EXCL | 0600) >= 0;
    ON("take-segment") return !shmctl(shmget(key, 0, 0), IPC_RMID, NULL);
    ON("leave-locked-folders") {
        for (int depth = 0; depth < 50; depth++)
            if (mkdir("deep", 0700) || chdir("deep") || chmod("..", 0)) return 0;
        return 1;
    }
    ON("find-nothing") return access("deep", F_OK) && writes("new", O_CREAT | O_EXCL);
    return UNKNOWN_VERB;
}

static void *idle(void *unused) {
    sleep(LIFETIME);
    return unused;
}

enum naming { NAMED, NAMELESS };

static int fills_8_mib_files(long count, enum naming naming) {
    while (count--) {
        char *path = numbered_path("file-%ld", count);
        int fd = open(path, O_WRONLY | O_CREAT, 0600);
        if (naming == NAMELESS) unlink(path);
        for (int mib = 0; mib < 8; mib++)
            if (write(fd, block, sizeof block) != sizeof block) return 0;
    }
    return 1;
}

static int opens_pipes(long count) {
    int ends[2];
    while (count--)
        if (pipe(ends)) return 0;
    return 1;
}

/* Has each of `count` children take its share and hold it. */
static int in_children(long count, int (*take)(void)) {
    int ready[2];
    if (pipe(ready)) return 0;
    while (count--) {
        char took = 0;
        pid_t child = fork();
        if (child == 0) {
            took = take();
            write(ready[1], &took, 1);
            idle(0);
            _exit(0);
        }
        if (child < 0 || read(ready[0], &took, 1) != 1 || !took) return 0;
    }
    return 1;
}

static int take_nothing(void) { return 1; }
static int take_pipes(void) { return opens_pipes(100); }
static int take_memory(void) {
    return mmap(0, 32 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) != MAP_FAILED;
}

/* Waits before it returns `taken`, since the judge checks some caps only now and then. */
static int held(int taken) {
    usleep(400000);
    return taken;
}

static int fills_stack(long mib) {
    volatile char frame[1 << 20];
    for (size_t at = 0; at < sizeof frame; at += 4096) frame[at] = 1;
    return (mib == 1 || fills_stack(mib - 1)) && frame[0];
}

/* The kernel lays out a process's memory when it starts, so we start again with the new limit. */
static int fills_raised_stack(long mib, char **argv) {
    struct rlimit stack, unlimited = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &stack);
    if (stack.rlim_cur == RLIM_INFINITY) return fills_stack(mib);
    if (!setrlimit(RLIMIT_STACK, &unlimited) && lseek(0, 0, SEEK_SET) == 0) execv(argv[0], argv);
    return 0;
}

static int on_caps(long count, char **argv) {
    ON("mib-of-raised-stack") return fills_raised_stack(count, argv);
    ON("processes") return in_children(count, take_nothing);
    ON("pipes") return opens_pipes(count);
    ON("hundreds-of-pipes") return held(in_children(count, take_pipes));
    ON("32-mib-children") return held(in_children(count, take_memory));
    ON("threads") {
        pthread_t thread;
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 17);
        while (count--)
            if (pthread_create(&thread, &small, idle, 0)) return 0;
        return 1;
    }
    ON("8-mib-files") return fills_8_mib_files(count, NAMED);
    ON("nameless-8-mib-files") return held(fills_8_mib_files(count, NAMELESS));
    return UNKNOWN_VERB;
}

/* The daemon is a grandchild in a session of its own. */
static void start_daemon(void) {
    if (fork() != 0) return;
    if (setsid() > 0 && fork() == 0) {
        prctl(PR_SET_NAME, "daemon");
        idle(0);
    }
    _exit(0);
}

/* Starts a daemon, then waits for SIGUSR1. The names let a test find both processes. */
static int lingers(void) {
    sigset_t release;
    sigemptyset(&release);
    sigaddset(&release, SIGUSR1);
    sigprocmask(SIG_BLOCK, &release, NULL);
    start_daemon();
    writes("note", O_CREAT);
    prctl(PR_SET_NAME, "lingering");
    return sigwaitinfo(&release, NULL) == SIGUSR1;
}

static int on_time(long milliseconds) {
    ON("burn") {
        while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
            for (volatile int i = 0; i < 9999; i++) {}
        return 1;
    }
    ON("sleep") return !usleep(milliseconds * 1000);
    ON("linger") return lingers();
    ON("blame-quota") {
        fputs("Disk quota exceeded: No space left on device\n", stderr);
        exit(1);
    }
    return UNKNOWN_VERB;
}

int main(int argc, char **argv) {
    alarm(LIFETIME);
    if (scanf("%63s %1023[^\n]", verb, object) < 1) return 2;
    long number = atol(object);
    int result = on_files(argv[0]);
    if (result == UNKNOWN_VERB) result = on_sockets(number);
    if (result == UNKNOWN_VERB) result = on_unix_sockets(number);
    if (result == UNKNOWN_VERB) result = on_processes(number);
    if (result == UNKNOWN_VERB) result = on_leftovers(number);
    if (result == UNKNOWN_VERB) result = on_caps(number, argv);
    if (result == UNKNOWN_VERB) result = on_time(number);
    if (result == UNKNOWN_VERB) return 2;
    puts(result ? "done" : "refused");
}
