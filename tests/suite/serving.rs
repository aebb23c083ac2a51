//! A shared world with real processes, each test on sockets in a folder of its own.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::mutations::mutate;
use crate::pty::{PATIENCE, Terminal};

const ANIMAT: &str = env!("CARGO_BIN_EXE_animat");
const UP: &str = "\x1b[A";

pub struct Machine(TempDir);

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "waited for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Machine {
    pub fn new() -> Self {
        let machine = Self(TempDir::new().unwrap());
        fs::set_permissions(machine.0.path(), Permissions::from_mode(0o755)).unwrap();
        machine
    }

    fn serving(line: &str) -> Self {
        let machine = Self::new();
        machine.out(&format!("serve {line} --name town"));
        machine
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn runtime(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(ANIMAT);
        command.args(line.split(' ')).current_dir(self.0.path());
        command.env("ANIMAT_RUNTIME", self.runtime()).env("ANIMAT_SAVES", "saves");
        command
    }

    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let done = self.command(line).output().unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(!done.status.success() && errors.contains(cause), "{line}: {errors}");
    }

    pub fn town(&self) -> Value {
        serde_json::from_str::<Value>(&self.out("serve --list --json")).unwrap()[0].clone()
    }

    fn tick(&self) -> u64 {
        self.town()["tick"].as_u64().unwrap()
    }

    #[track_caller]
    fn goes_on(&self) {
        let tick = self.tick();
        eventually("the world to go on", || self.tick() >= tick + 3);
    }

    fn player(&self, number: usize) -> Value {
        self.town()["players"][number].clone()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.town()["pid"].as_i64().unwrap() as i32).unwrap(), signal).unwrap();
    }

    fn attach(&self, line: &str) -> Terminal {
        let args: Vec<&str> = ["attach"].into_iter().chain(line.split(' ')).collect();
        Terminal::start(self.0.path(), &args, &[("ANIMAT_RUNTIME", self.runtime())])
    }

    /// A player who is walking.
    fn drive(&self, player: &str) -> Terminal {
        let mut terminal = self.attach(&format!("town --as {player}"));
        terminal.shows("tick ").send("t").shows("YOU DRIVE").send(UP).shows("You chose walk");
        terminal
    }

    fn connect(&self) -> UnixStream {
        let stream = UnixStream::connect(self.town()["socket"].as_str().unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The first message of a real client, caught by a socket that stands in for a host.
    fn hello(&self) -> Value {
        let socket = Path::new(self.town()["socket"].as_str().unwrap()).with_file_name("unreal.sock");
        let listener = UnixListener::bind(&socket).unwrap();
        let _client = self.attach("unreal --watch");
        let line = first_line(&listener.accept().unwrap().0);
        fs::remove_file(socket).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.command("serve --stop town").output().ok();
    }
}

fn first_line(stream: &UnixStream) -> String {
    BufReader::new(stream).lines().next().and_then(Result::ok).unwrap_or_default()
}

/// Sends bytes, and returns the host's first answer.
fn answer_to(mut stream: &UnixStream, bytes: impl AsRef<[u8]>) -> String {
    stream.write_all(bytes.as_ref()).ok();
    first_line(stream)
}

#[test]
fn two_people_meet_and_the_minds_take_over_from_one_who_leaves_and_one_who_is_cut_off() {
    let machine = Machine::serving("city");
    let mut ada = machine.drive("ada");
    let mut bo = machine.drive("bo");
    ada.send("@").shows("2 of 2 here");
    bo.signal(Signal::KILL);
    ada.shows("1 of 2 here").send("q").leaves();
    machine.goes_on();
    for player in [machine.player(0), machine.player(1)] {
        assert!(
            player["attached"] == false && player["driven"] == false && player["examples"] != 0,
            "{player}"
        );
    }

    let mut first = machine.attach("town --as ada");
    first.shows("Welcome back, ada");
    machine.attach("town --as ada").shows("tick ");
    first.shows("from another terminal").leaves();
    assert_eq!(machine.town()["players"].as_array().unwrap().len(), 2);
}

#[test]
fn a_stopped_client_holds_no_one_back_and_stops_teaching() {
    let machine = Machine::serving("city");
    let mut ada = machine.drive("ada");
    ada.signal(Signal::STOP);
    eventually("the mind to drive", || machine.player(0)["driven"] == false);
    machine.drive("bo");
    ada.signal(Signal::CONT).shows("fell behind").send("q").leaves();
}

#[test]
fn a_stop_and_a_termination_lose_nothing_and_a_kill_loses_no_tick_that_was_seen() {
    let machine = Machine::serving("city");
    let mut examples = 0;
    for signal in [Some(Signal::KILL), Some(Signal::TERM), None] {
        let mut ada = machine.drive("ada");
        ada.send(" ").shows("paused");
        let before = machine.town();
        assert!(before["players"][0]["examples"].as_u64() >= Some(examples.max(1)));
        examples = before["players"][0]["examples"].as_u64().unwrap();
        ada.send(":save ./before.ron\r").shows("Saved as");
        match signal {
            Some(signal) => machine.signal(signal),
            None => drop(machine.out("serve --stop town")),
        }
        ada.shows(if signal == Some(Signal::KILL) { "is lost" } else { "has been stopped" });
        eventually("the host to end", || machine.out("serve --list --json").trim() == "[]");

        assert!(machine.out("serve city --name town").contains("with 1 player, paused"));
        let hash = |save: &str| {
            serde_json::from_str::<Value>(&machine.out(&format!("show {save} --json"))).unwrap()["state_hash"]
                .clone()
        };
        assert_eq!(hash("saves/served/town/world.ron"), hash("before.ron"));
        assert_eq!(
            (machine.town()["tick"].clone(), machine.player(0)["examples"].clone()),
            (before["tick"].clone(), json!(examples))
        );
        machine.attach("town --as ada").shows("paused").send(" ").shows("live").send("q").leaves();
    }
}

#[test]
fn a_name_has_one_host_and_is_never_a_path() {
    let machine = Machine::new();
    let quietly = |_| {
        machine
            .command("serve maze4 --name town")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let racers: Vec<_> = (0..4).map(quietly).collect();
    assert_eq!(
        racers.into_iter().map(|mut racer| racer.wait().unwrap()).filter(|it| it.success()).count(),
        1
    );
    machine.refuses("serve maze4 --name town", "is being served already");
    let elsewhere =
        machine.command("serve maze4 --name town").env("ANIMAT_RUNTIME", machine.path("other")).output();
    assert!(String::from_utf8_lossy(&elsewhere.unwrap().stderr).contains("another host is serving"));
    for line in
        ["serve maze4 --name ../town", "serve maze4 --name .", "serve --stop a/b", "attach root/../town"]
    {
        machine.refuses(line, "a world's name");
    }
    machine.refuses("serve mase4 --name other", "did you mean `maze4`");
    machine.refuses("serve maze4 --name other --allow no-such-account", "no account");
    machine.refuses("attach nowhere", "is not being served");
    machine.refuses("attach town --as \u{1b}[2J", "printable");
    machine.goes_on();
}

#[test]
fn a_folder_that_someone_else_could_use_is_refused() {
    let machine = Machine::new();
    let folder = machine.path(&format!("animat-{}", geteuid().as_raw()));
    fs::create_dir(machine.path("elsewhere")).unwrap();
    symlink(machine.path("elsewhere"), &folder).unwrap();
    machine.refuses("serve maze4 --name town", "it is a link");
    fs::remove_file(&folder).unwrap();
    fs::create_dir(&folder).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o770)).unwrap();
    for line in ["serve maze4 --name town", "serve --list", "attach town"] {
        machine.refuses(line, "its mode is 770");
    }

    fs::set_permissions(&folder, Permissions::from_mode(0o700)).unwrap();
    symlink(machine.path("elsewhere"), format!("{}-open", folder.display())).unwrap();
    machine.refuses("serve maze4 --name town --allow 61001", "it is a link");
    machine.out("serve maze4 --name town");
    machine.goes_on();
}

#[test]
fn garbled_long_and_foreign_messages_are_refused_and_the_world_goes_on() {
    let machine = Machine::serving("maze4");
    let hello = machine.hello();
    let line = format!("{hello}\n");
    assert!(answer_to(&machine.connect(), b"\xff\x00 what\n").contains("garbled"));
    assert!(answer_to(&machine.connect(), vec![b'a'; 1 << 20]).contains("over the limit"));
    let foreign = answer_to(&machine.connect(), "{\"animat\":\"9.1.0\",\"wants\":{\"dance\":1}}\n");
    assert!(foreign.contains("9.1.0") && foreign.contains(env!("CARGO_PKG_VERSION")), "{foreign}");

    let mut attached = machine.connect();
    assert_eq!(answer_to(&attached, &line), "\"welcome\"");
    attached.write_all(b"{\"input\":7}\n").unwrap();
    let mut rest = Vec::new();
    attached.read_to_end(&mut rest).unwrap();
    assert!(String::from_utf8_lossy(&rest).contains("garbled"));

    let mut random = fastrand::Rng::with_seed(0);
    let inputs = [
        json!({"input": {"Resize": [100, 30]}}),
        json!({"input": {"Paste": "goto 5"}}),
        json!({"input": {"Mouse": {"kind": {"Down": "Left"}, "column": 5, "row": 5, "modifiers": ""}}}),
        json!({"input": {"Key": {"code": {"Char": ","}, "modifiers": "", "kind": "Press", "state": ""}}}),
    ];
    let inputs: String = inputs.iter().map(|input| format!("{input}\n\"drawn\"\n")).collect();
    for _ in 0..std::env::var("MUTANTS").map_or(30, |count| count.parse().unwrap()) {
        let answer = answer_to(&machine.connect(), mutate(&line, &mut random) + "\n");
        assert!(answer.contains("welcome") || answer.contains("refused"), "{answer}");
        let mut stream = machine.connect();
        answer_to(&stream, &line);
        stream.write_all((mutate(&inputs, &mut random) + "\nend\n").as_bytes()).ok();
        let mut said = Vec::new();
        stream.read_to_end(&mut said).ok();
        assert!(!String::from_utf8_lossy(&said).contains("panics"));
    }
    machine.goes_on();
}

#[test]
fn a_flood_is_read_slowly_and_a_full_host_can_still_be_listed() {
    let machine = Machine::serving("maze4");
    let line = format!("{}\n", machine.hello());
    let mut flood = machine.connect();
    answer_to(&flood, &line);
    flood.set_write_timeout(Some(Duration::from_secs(1))).unwrap();
    assert!(flood.write_all(&b"\"drawn\"\n".repeat(1 << 20)).is_err(), "a million messages were taken in");
    machine.goes_on();

    let socket = machine.town()["socket"].as_str().unwrap().to_owned();
    let mut silent = Vec::new();
    let refusal = loop {
        let stream = UnixStream::connect(&socket).unwrap();
        match answer_to(&stream, &line) {
            welcome if welcome == "\"welcome\"" && silent.len() < 200 => silent.push(stream),
            refusal => break refusal,
        }
    };
    assert!(
        refusal.contains("it is full") && (120..128).contains(&silent.len()),
        "{} and {refusal}",
        silent.len()
    );
    machine.goes_on();
}

#[test]
fn a_client_passes_nothing_but_a_screen_to_its_terminal() {
    let machine = Machine::serving("maze4");
    let socket = Path::new(machine.town()["socket"].as_str().unwrap()).with_file_name("unreal.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    let mut terminal = machine.attach("unreal");
    let (mut stream, _) = listener.accept().unwrap();
    writeln!(stream, "\"welcome\"\n{}", json!({"frame": "\u{1b}]0;title\u{7}"})).unwrap();
    terminal.shows("something other than a screen");
    assert!(!String::from_utf8_lossy(&terminal.received).contains("title"));
}

#[test]
#[ignore = "it takes root to be other accounts; .ci/run runs it if it can"]
fn other_accounts_join_only_if_allowed_and_only_as_guests() {
    let machine = Machine::serving("city --allow 61001,61002");
    let program = machine.path("animat");
    // Another test may fork while this process has the copy open, and it could then not be run.
    assert!(Command::new("cp").arg(ANIMAT).arg(&program).status().unwrap().success());
    let attach = |uid: u32, line: &str| {
        let line =
            format!("--reuid={uid} --regid={uid} --clear-groups {} attach root/{line}", program.display());
        let args: Vec<&str> = line.split(' ').collect();
        Terminal::start_program(
            Path::new("setpriv"),
            machine.0.path(),
            &args,
            &[("ANIMAT_RUNTIME", machine.runtime())],
        )
    };
    attach(61003, "town --as eve").shows("closed to your account");
    let mut bo = attach(61001, "town --as bo");
    bo.shows("Welcome, bo").send(" ").shows("only the host's owner can pause");
    bo.send(":save ./stolen.ron\r").shows("can use its files").send(":source\r").shows("starts no editor");
    attach(61002, "town --as bo").shows("belongs to the account `61001`");
    assert!(!machine.path("stolen.ron").exists() && machine.town()["paused"] == false);
    let mut more: Vec<_> = (1..8).map(|_| attach(61001, "town --watch")).collect();
    for watcher in &mut more {
        watcher.shows("You are watching");
    }
    attach(61001, "town --watch").shows("an account can attach 8 terminals");

    machine.out("serve --stop town");
    machine.out("serve --name town");
    attach(61001, "town --as bo").shows("serves no world `town` to guests");
}

#[test]
#[ignore = "it needs OpenSSH's sshd"]
fn over_ssh_a_dropped_connection_hands_the_body_to_its_mind() {
    let machine = Machine::serving("city");
    let folder = machine.runtime();
    for key in ["host", "user"] {
        let made = Command::new("ssh-keygen")
            .args(["-q", "-t", "ed25519", "-N", "", "-f"])
            .arg(machine.path(key))
            .status();
        assert!(made.unwrap().success());
    }
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let config = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nPidFile none\n\
         StrictModes no\nUsePAM no\nPasswordAuthentication no\n"
    );
    fs::write(machine.path("sshd_config"), config).unwrap();
    let config = format!("{folder}/sshd_config");
    let mut sshd = Terminal::start_program(
        Path::new("/usr/sbin/sshd"),
        machine.0.path(),
        &["-D", "-e", "-f", &config],
        &[],
    );
    sshd.shows("listening");
    eventually("sshd", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    let line = format!(
        "-t -F none -p {port} -i {folder}/user -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null 127.0.0.1 \
         ANIMAT_RUNTIME={folder} {ANIMAT} attach town --as ada"
    );
    let ssh = || {
        Terminal::start_program(Path::new("ssh"), machine.0.path(), &line.split(' ').collect::<Vec<_>>(), &[])
    };

    let mut ada = ssh();
    ada.shows("Welcome, ada").send("t").shows("YOU DRIVE").send(UP).shows("You chose walk");
    let tick = machine.tick();
    ada.signal(Signal::KILL);
    eventually("the mind to drive", || machine.player(0)["driven"] == false);
    println!("the mind drove {} ticks after the drop", machine.tick() - tick);
    ssh().shows("away").send("q").leaves();
}
