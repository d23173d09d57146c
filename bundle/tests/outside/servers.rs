//! Real servers on loopback, each stopped when it is dropped.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{array, thread};

use crate::studio::{Studio, files, place, printed};

pub struct Server {
    process: Child,
    log: PathBuf,
    /// The site's address.
    pub url: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if thread::panicking() {
            eprintln!("{}", fs::read_to_string(&self.log).unwrap_or_default());
        }
    }
}

impl Server {
    /// Serves the studio's site with the manual's own configuration, and gzip on for every file.
    /// For `https` it has a certificate from the authority in the studio's `ca.pem`.
    pub fn nginx(studio: &Studio, scheme: &str) -> Self {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/hosting.md");
        let manual = fs::read_to_string(manual).unwrap();
        let block = manual
            .split("```")
            .find_map(|block| block.strip_prefix("nginx"));
        let [port] = free_ports();
        let home = studio.path("").display().to_string();
        let ssl = if scheme == "https" { " ssl" } else { "" };
        let server = block
            .unwrap()
            .replace("listen 443 ssl", &format!("listen 127.0.0.1:{port}{ssl}"))
            .replace("/etc/ssl/game/", &home)
            .replace("/srv/game/", &home);
        assert_eq!(
            server.matches("listen").count(),
            server.matches("listen 127.0.0.1").count()
        );
        let temporary = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"]
            .map(|kind| format!("{kind}_temp_path temp;"))
            .concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{ worker_connections 768; }}
             http {{
                 {temporary} sendfile on; gzip on; gzip_types *; gzip_min_length 1;
                 log_format short '$request_method $status $gzip_ratio';
                 access_log access.log short;
                 {server}
             }}"
        );
        studio.write("nginx.conf", config);
        make_certificates(studio);
        let mut nginx = Command::new(place("SORTIE_NGINX"));
        nginx.args(["-p", &home, "-c", "nginx.conf", "-e", "stderr"]);
        let url = format!("{scheme}://127.0.0.1:{port}");
        Self::start(studio, nginx, url, |_| {
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        })
    }

    /// An empty S3 bucket that anyone may read, and only the studio may write.
    pub fn s3(studio: &Studio) -> Self {
        let identities = r#"{"identities": [
            {"name": "anonymous", "actions": ["Read"]},
            {"name": "studio", "actions": ["Admin", "Read", "Write"],
             "credentials": [{"accessKey": "studio", "secretKey": "only-for-tests"}]}
        ]}"#;
        studio.write("weed/s3.json", identities);
        let mut weed = Command::new(place("SORTIE_WEED"));
        weed.current_dir(studio.path("weed")).args(
            "server -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -dir=. \
             -master.volumeSizeLimitMB=256 -volume.max=32 -volume.minFreeSpace=100MiB \
             -filer -filer.localSocket=filer.sock \
             -s3 -s3.config=s3.json -s3.localSocket=s3.sock -s3.port.iceberg=0"
                .split(' '),
        );
        let ports: [u16; 8] = free_ports();
        for (part, ports) in ["s3", "master", "volume", "filer"]
            .iter()
            .zip(ports.chunks(2))
        {
            weed.arg(format!("-{part}.port={}", ports[0]));
            weed.arg(format!("-{part}.port.grpc={}", ports[1]));
        }
        let url = format!("http://127.0.0.1:{}/game", ports[0]);
        Self::start(studio, weed, url, |url| {
            let make_bucket = signed_curl().args(["--request", "PUT", url]).output();
            make_bucket.unwrap().status.success()
        })
    }

    /// Copies the studio's site into the bucket, with the head last.
    pub fn upload(&self, studio: &Studio) {
        let names = files(&studio.path("site")).into_keys();
        for name in names.filter(|name| name != "head").chain(["head".into()]) {
            let mut put = signed_curl();
            // S3 may answer any request with 500, and seaweedfs does when it has just started.
            put.args(["--retry", "5", "--upload-file"])
                .arg(studio.path("site").join(&name));
            printed(put.arg(format!("{}/{name}", self.url)).output().unwrap());
        }
    }

    /// The status line and headers that a browser gets for a file, in lower case.
    pub fn headers(&self, name: &str) -> String {
        let mut get = curl();
        get.args([
            "--compressed",
            "--dump-header",
            "-",
            "--output",
            "/dev/null",
        ]);
        printed(get.arg(format!("{}/{name}", self.url)).output().unwrap()).to_lowercase()
    }

    fn start(
        studio: &Studio,
        mut command: Command,
        url: String,
        is_up: impl Fn(&str) -> bool,
    ) -> Self {
        let log = studio.path("server.log");
        let file = File::create(&log).unwrap();
        let process = command
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        let mut server = Self { process, log, url };
        let start = Instant::now();
        while !is_up(&server.url) {
            let is_alive = server.process.try_wait().unwrap().is_none();
            assert!(is_alive);
            assert!(start.elapsed() < Duration::from_secs(90));
            thread::sleep(Duration::from_millis(100));
        }
        server
    }
}

fn free_ports<const N: usize>() -> [u16; N] {
    let held: [_; N] = array::from_fn(|_| TcpListener::bind("127.0.0.1:0").unwrap());
    held.map(|listener| listener.local_addr().unwrap().port())
}

fn curl() -> Command {
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--show-error",
        "--noproxy",
        "*",
        "--max-time",
        "60",
    ]);
    curl
}

fn signed_curl() -> Command {
    let mut curl = curl();
    curl.args([
        "--fail",
        "--aws-sigv4",
        "aws:amz:us-east-1:s3",
        "--user",
        "studio:only-for-tests",
    ]);
    curl.args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
    curl
}

fn make_certificates(studio: &Studio) {
    for words in [
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=host -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let mut openssl = Command::new("openssl");
        openssl.args(
            "req -x509 -noenc -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(' '),
        );
        openssl.args(words.split(' ')).current_dir(studio.path(""));
        printed(openssl.output().unwrap());
    }
}
