//! URLs and paths as people paste them.

use tablepro_tools::connection::{Address, TlsMode};

use crate::support::{Engine, Scratch, connection};

#[test]
fn urls_are_read_as_people_paste_them() {
    for (url, target, password) in [
        ("postgres://ann@db/shop", "postgresql://ann@db:5432/shop", None),
        (
            " PostgreSQL://ann:p%40ss%2F%3F@DB.example:6432/my%20shop\n",
            "postgresql://ann@db.example:6432/my shop",
            Some("p@ss/?"),
        ),
        ("postgresql://ann:p@ss#1/?x+y@db/shop?sslmode=require", "postgresql://ann@db:5432/shop", Some("p@ss#1/?x+y")),
        ("postgresql://ann:100%ab@db/shop", "postgresql://ann@db:5432/shop", Some("100%ab")),
        (
            "jdbc:postgresql://db:5433/shop?user=ann@corp&password=p@ss",
            "postgresql://ann@corp@db:5433/shop",
            Some("p@ss"),
        ),
        (
            "postgresql+psycopg://ann@[::1]:5433/shop?pgbouncer=true&schema=app",
            "postgresql://ann@::1:5433/shop?schema=app",
            None,
        ),
        ("postgresql://ann@/shop?host=/run/Postgres", "postgresql://ann@/run/Postgres:5432/shop", None),
        ("postgresql://ann@%2Frun%2Fpg/shop", "postgresql://ann@/run/pg:5432/shop", None),
        (
            "mysql://root:@localhost/shop?socket=/run/my.sock&charset=utf8mb4",
            "mysql://root@/run/my.sock:3306/shop",
            None,
        ),
        ("mysql://ann:12%2Fab%3Fc=d@db/shop", "mysql://ann@db:3306/shop", Some("12/ab?c=d")),
        ("mysql://ann:12/ab@db/shop?sslca=/home/ann@corp/ca.pem", "mysql://ann@db:3306/shop", Some("12/ab")),
        ("postgres://ann@db/shop?tag=ann@corp", "postgresql://ann@db:5432/shop", None),
        ("mariadb://root@db", "mariadb://root@db:3306/", None),
    ] {
        let address: Address = url.parse().unwrap();
        assert_eq!(address.target.to_string(), target);
        assert_eq!(address.password.as_ref().map(|secret| secret.expose()), password, "{url}");
    }
}

#[test]
fn each_spelling_of_a_tls_mode_is_honoured() {
    for (option, mode) in [
        ("", TlsMode::Prefer),
        ("sslmode=disable", TlsMode::Disable),
        ("ssl-mode=VERIFY_IDENTITY", TlsMode::VerifyFull),
        ("useSSL=true", TlsMode::Require),
        ("sslmode=verify-full&ssl=true", TlsMode::VerifyFull),
        ("sslrootcert=system&sslmode=require", TlsMode::VerifyFull),
    ] {
        assert_eq!(format!("mysql://a@b/c?{option}").parse::<Address>().unwrap().target.tls.mode, mode, "{option}");
    }
}

#[test]
fn no_error_or_debug_output_repeats_a_password() {
    for bad in [
        "postgres://ann:hunter2@db:port/shop",
        "postgres://ann:hunter2/shop",
        "postgres://ann:hunter2@db/shop?sslmode=requird",
        "postgres://ann:hunter2@db/shop?sslmod=require",
        "postgre://ann:hunter2@db/shop",
        "ann:hunter2@tcp(db)/shop",
        "host=db password=hunter2",
        "mysql://db/shop;user=ann;password=hunter2",
        "mysql://db;Uid=ann;Pwd=hunter2",
        "jdbc:mysql://db/shop&password=hunter2",
        "jdbc:mysql://db/shop?user=ann;password=hunter2",
    ] {
        let error = bad.parse::<Address>().unwrap_err();
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
    assert!(!format!("{:?}", connection("mysql://ann:hunter2@db/shop", false)).contains("hunter2"));
}

#[test]
fn a_raw_password_that_reads_as_a_port_and_options_is_refused_unseen() {
    for password in
        ["12/hunter2?c=d", "/hunter2?c=d", "12?hunter2=d", "p@hunter2?c=d", "1/hunter2?c=d&e", "1/hunter2?user=d"]
    {
        let error =
            format!("postgres://ann:{password}@db/shop?sslmode=require").parse::<Address>().unwrap_err().to_string();
        assert!(error.contains("read in two ways") && !error.contains("hunter2"), "{password}: {error}");
    }
}

#[test]
fn a_database_has_one_id_however_it_is_named() {
    let id = |address: &str| connection(address, false).id;
    assert_eq!(id("postgres://ann:one@db/shop"), id("postgresql://ann:two@DB:5432/shop?sslmode=require"));
    assert_ne!(id("postgres://ann@db/shop"), id("postgres://bob@db/shop"));

    let scratch = Scratch::new(Engine::Sqlite);
    let path = scratch.address();
    let roundabout = format!("{}/./{}.db", scratch.folder().display(), scratch.name);
    for spelling in
        [roundabout, format!("sqlite://{path}"), format!("sqlite:///{path}"), format!("file:{path}?mode=ro")]
    {
        assert_eq!(id(&spelling), id(&path), "{spelling}");
    }
}

#[test]
fn a_file_that_is_not_a_database_is_named_as_such() {
    let scratch = Scratch::new(Engine::Sqlite);
    let file = scratch.folder().join("orders.csv");
    std::fs::write(&file, "id,name\n1,a\n").unwrap();
    let error = file.to_str().unwrap().parse::<Address>().unwrap_err().to_string();
    assert!(error.ends_with("orders.csv: it is not an SQLite database"), "{error}");
}
