use crate::harness::{Repo, TEST, citing};

const FROM_INDEX: &str = "the index names its tree";

/// staged_tree/GATE-1
#[test]
fn the_index_names_the_tree_that_git_would_write() {
    for hash in ["sha1", "sha256"] {
        for version in [2, 3, 4] {
            let repo = Repo::without_git();
            repo.git(&format!("init -q --object-format={hash}"));
            // Paths of every length need every amount of padding, and a long one a wide number in version 4.
            for length in (1..=9).chain([200]) {
                repo.write(&format!("data/{}", "a".repeat(length)), "x");
            }
            repo.write_login().commit();
            if version > 2 {
                repo.git("update-index --skip-worktree data/a");
            }
            repo.git(&format!("update-index --index-version {version}"));
            let tree = repo.write(TEST, citing(&["AC-1"])).stage().git("write-tree");
            repo.acgate("check --staged -v").exits(1).says(&format!("{FROM_INDEX}: {tree}"));
        }
    }
}

/// staged_tree/GATE-2
#[test]
fn git_is_asked_in_any_doubt() {
    let doubts: [fn(&Repo); 4] = [
        |_| {},
        |repo| {
            repo.write("later.txt", "x").git("add --intent-to-add later.txt");
            repo.git("write-tree");
        },
        |repo| {
            repo.git("update-index --split-index");
            repo.git("write-tree");
        },
        |repo| {
            let tree = repo.git("write-tree");
            repo.remove(&format!(".git/objects/{}/{}", &tree[..2], &tree[2..]));
        },
    ];
    for raise_doubt in doubts {
        let repo = Repo::login();
        raise_doubt(repo.write(TEST, citing(&["AC-1"])).stage());
        repo.acgate("check --staged -v").exits(1).says("login/AC-2").never_says(FROM_INDEX);
    }
}
