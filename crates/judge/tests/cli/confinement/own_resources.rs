//! A program can raise its stack limit, look up its user, and talk to its own processes.

use super::TeacherAccount;
use crate::support::require;

/// Asserts that a program prints "done" for each input, in each account and at every confining level.
fn assert_works_on(inputs: &[&str], tool: &str, file: &str, source: &str) {
    for account in TeacherAccount::each() {
        assert_works_in(&account, inputs, tool, file, source);
    }
}

fn assert_works_in(
    account: &TeacherAccount,
    inputs: &[&str],
    tool: &str,
    file: &str,
    source: &str,
) {
    if !require(&format!("{tool} for {account}"), account.can_run(tool)) {
        return;
    }
    account.write(&format!("opt/course/{file}"), source);
    account.set_tests(inputs);
    for level in account.levels() {
        account.assert_tests_got(&account.submit(file, level), "AC", inputs);
    }
}

fn assert_works(tool: &str, file: &str, source: &str) {
    assert_works_on(&[file], tool, file, source);
}

#[test]
fn python_raises_its_stack_limit() {
    assert_works("python3", "stack.py", include_str!("../programs/stack.py"));
}

#[test]
fn a_raised_stack_still_counts_as_memory() {
    for account in TeacherAccount::each() {
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &["mib-of-raised-stack 200"]);
            account.assert_attempts_get(level, "MLE", &["mib-of-raised-stack 300"]);
        }
    }
}

#[test]
fn python_looks_up_its_user() {
    let source = include_str!("../programs/own_user.py");
    assert_works("python3", "own_user.py", source);
}

#[test]
fn python_uses_multiprocessing_with_each_start_method() {
    let source = include_str!("../programs/workers.py");
    let methods = ["fork", "spawn", "forkserver"];
    assert_works_on(&methods, "python3", "workers.py", source);
}

#[test]
fn python_uses_unix_sockets_as_it_does_without_isolation() {
    let source = include_str!("../programs/own_sockets.py");
    let ways = [
        "paths",
        "abstract_names",
        "errors",
        "many_in_turn",
        "full_queue",
        "datagram_pair",
        "event_loop",
    ];
    for account in TeacherAccount::each() {
        assert_works_in(&account, &ways, "python3", "own_sockets.py", source);
        account.assert_tests_got(&account.submit("own_sockets.py", "none"), "AC", &ways);
    }
}

#[test]
fn node_looks_up_its_user_and_uses_a_socket() {
    let source = r#"
        const net = require('net'), os = require('os');
        require('assert').equal(os.userInfo().username, 'student');
        const path = os.userInfo().homedir + '/socket';
        const server = net.createServer(client => { client.end('done\n'); server.close(); });
        server.listen(path, () => net.connect(path).on('data', data => console.log(`${data}`)));"#;
    assert_works("node", "main.js", source);
}

#[test]
fn java_looks_up_its_user_and_uses_a_socket() {
    let source = r#"
        import java.net.*;
        import java.nio.channels.*;
        class Main {
            public static void main(String[] a) throws Exception {
                if (!System.getProperty("user.name").equals("student")) return;
                var address = UnixDomainSocketAddress.of(System.getProperty("user.home") + "/socket");
                var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                try (var client = SocketChannel.open(server.getLocalAddress())) {
                    client.write(java.nio.ByteBuffer.wrap("done\n".getBytes()));
                }
                Channels.newInputStream(server.accept()).transferTo(System.out);
            }
        }"#;
    assert_works("javac", "Main.java", source);
}

#[test]
fn csharp_looks_up_its_user_and_uses_a_named_pipe() {
    let source = r#"
        using System;
        using System.IO.Pipes;
        class P {
            static void Main() {
                if (Environment.UserName != "student") return;
                var server = new NamedPipeServerStream("pipe");
                var client = new NamedPipeClientStream("pipe");
                client.Connect(10000);
                server.WaitForConnection();
                client.WriteByte(7);
                if (server.ReadByte() == 7) Console.WriteLine("done");
            }
        }"#;
    assert_works("dotnet", "Main.cs", source);
}

#[test]
fn go_looks_up_its_user_and_uses_a_socket() {
    let source = r#"
        package main
        import ("io"; "net"; "os"; "os/user")
        func main() {
            me, _ := user.Current()
            if me.Username != "student" { return }
            server, _ := net.Listen("unix", me.HomeDir + "/socket")
            client, _ := net.Dial("unix", server.Addr().String())
            client.Write([]byte("done\n"))
            client.Close()
            accepted, _ := server.Accept()
            io.Copy(os.Stdout, accepted)
        }"#;
    // Each new cache must build the standard library, so only one account tries.
    let account = TeacherAccount::unprivileged();
    assert_works_in(&account, &["main.go"], "go", "main.go", source);
}
