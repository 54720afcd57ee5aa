//! GitHub on loopback: files to download, and git repositories that demand a token.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TOKEN: &str = "job-token";
/// `x-access-token:job-token`, in Base64.
pub const AUTHORIZATION: &str = "Basic eC1hY2Nlc3MtdG9rZW46am9iLXRva2Vu";

/// Serves `folder` until the tests end, and returns its address.
pub fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|stream| answer(&folder, stream.unwrap())));
    address
}

fn answer(folder: &Path, stream: TcpStream) {
    let mut request = BufReader::new(&stream);
    let head: Vec<String> = request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("not HTTP: {head:?}") };
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<String, &str> = headers.map(|(name, value)| (name.to_lowercase(), value)).collect();
    let header = |name: &str| headers.get(name).copied().unwrap_or_default();
    let mut body = tempfile::tempfile().unwrap();
    std::io::copy(&mut request.take(header("content-length").parse().unwrap_or(0)), &mut body).unwrap();
    body.rewind().unwrap();

    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (status, rest) = if !path.contains(".git/") {
        match fs::read(folder.join(&path[1..])) {
            Ok(file) => ("200 OK", [b"\r\n", &file[..]].concat()),
            Err(_) => ("404 Not Found", b"\r\n".to_vec()),
        }
    } else if header("authorization") != AUTHORIZATION {
        ("401 Unauthorized", b"WWW-Authenticate: Basic realm=\"git\"\r\n\r\n".to_vec())
    } else {
        let mut git = Command::new("git");
        git.arg("http-backend").stdin(body).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.env("GIT_PROJECT_ROOT", folder).envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REQUEST_METHOD", method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
            ("GIT_PROTOCOL", header("git-protocol")),
        ]);
        ("200 OK", git.output().unwrap().stdout)
    };
    // A client that has seen an error status may hang up first.
    _ = (&stream).write_all(&[format!("HTTP/1.1 {status}\r\nConnection: close\r\n").as_bytes(), &rest].concat());
}
