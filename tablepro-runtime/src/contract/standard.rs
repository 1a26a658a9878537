//! [`Contract`] for the standard library and serde_json.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::num::NonZero;
use std::{cell, cmp, marker, net, num, ops, path, rc, sync, time};

use tablepro_contract::{Count, Integer, Link, Literal, Member, Node, Number, Output, Shape, Text, hash};

use super::Contract;

/// `impl[generics] Type => shape`, with `= default` where the compiler can know it.
macro_rules! contracts {
    ($(impl[$($generics:tt)*] $ty:ty => $shape:expr $(, default $default:expr)?;)*) => {$(
        impl<$($generics)*> $crate::Contract for $ty {
            const SHAPE: tablepro_contract::Link = tablepro_contract::Link::to(&$shape);
            $(const DEFAULT: Option<tablepro_contract::Literal> = Some($default);)?
        }
    )*};
}
#[allow(unused_imports, reason = "only the optional types need it elsewhere")]
pub(super) use contracts;

pub(super) const EMPTY_LIST: Literal = Literal::Json("[]");
pub(super) const EMPTY_MAP: Literal = Literal::Json("{}");

pub(super) const fn formatted(format: &'static str) -> Shape {
    Shape::Leaf(Node::Text(Text { format: Some(format), ..Text::ANY }))
}

pub(super) const fn list<T: Contract>(unique: bool) -> Shape {
    Shape::List { item: T::SHAPE, length: Count::ANY, unique }
}

pub(super) const fn map<K: Contract, V: Contract>() -> Shape {
    Shape::Map { key: K::SHAPE, value: V::SHAPE }
}

/// Gives a struct or an enum the identity that it needs as a generic argument.
pub(super) const fn named(name: &str, body: &'static Shape, arguments: &'static [Link]) -> Shape {
    Shape::Named { id: hash(name.as_bytes()), module: "std", body: Link::to(body), arguments }
}

const fn integers(min: i128, max: i128) -> Shape {
    Shape::Leaf(Node::Integer(Integer { min, max }))
}

const TEXT: Shape = Shape::Leaf(Node::Text(Text::ANY));
const NUMBER: Shape = Shape::Leaf(Node::Number(Number::ANY));
const ARGUMENT: Link = Link::to(&Shape::Parameter(0));
const RANGE: Shape = Shape::Record(&[Member::new("start", ARGUMENT), Member::new("end", ARGUMENT)]);

contracts! {
    impl[] bool => Shape::Leaf(Node::Bool), default Literal::Bool(false);
    impl[] f32 => NUMBER, default Literal::Integer(0);
    impl[] f64 => NUMBER, default Literal::Integer(0);
    impl[] char => Shape::Leaf(Node::Text(Text { length: Count::exactly(1), ..Text::ANY }));
    impl[] path::Path => TEXT;
    impl[] path::PathBuf => TEXT, default Literal::Text("");
    impl[] net::IpAddr => formatted("ip");
    impl[] net::Ipv4Addr => formatted("ipv4");
    impl[] net::Ipv6Addr => formatted("ipv6");
    impl[] net::SocketAddr => TEXT;
    impl[] net::SocketAddrV4 => TEXT;
    impl[] net::SocketAddrV6 => TEXT;
    impl[T: ?Sized] marker::PhantomData<T> => Shape::Leaf(Node::Null);

    impl[T: Contract] [T] => list::<T>(false);
    impl[T: Contract] VecDeque<T> => list::<T>(false), default EMPTY_LIST;
    impl[T: Contract] LinkedList<T> => list::<T>(false), default EMPTY_LIST;
    impl[T: Contract] BinaryHeap<T> => list::<T>(false), default EMPTY_LIST;
    impl[T: Contract] BTreeSet<T> => list::<T>(true), default EMPTY_LIST;
    impl[T: Contract, S] HashSet<T, S> => list::<T>(true), default EMPTY_LIST;
    impl[T: Contract, const N: usize] [T; N] => Shape::List { item: T::SHAPE, length: Count::exactly(N as u64), unique: false };
    impl[K: Contract, V: Contract] BTreeMap<K, V> => map::<K, V>(), default EMPTY_MAP;
    impl[K: Contract, V: Contract, S] HashMap<K, V, S> => map::<K, V>(), default EMPTY_MAP;

    impl[T: Contract] ops::Range<T> => named("Range", &RANGE, &[T::SHAPE]);
    impl[T: Contract] ops::RangeInclusive<T> => named("Range", &RANGE, &[T::SHAPE]);
    impl[] time::Duration => named(
        "Duration",
        &Shape::Record(&[Member::new("secs", u64::SHAPE), Member::new("nanos", u32::SHAPE)]),
        &[],
    );
    impl[] time::SystemTime => named(
        "SystemTime",
        &Shape::Record(&[Member::new("secs_since_epoch", u64::SHAPE), Member::new("nanos_since_epoch", u32::SHAPE)]),
        &[],
    );

    impl[] serde_json::Value => Shape::Leaf(Node::Any), default Literal::Null;
    impl[] serde_json::value::RawValue => Shape::Leaf(Node::Any);
    impl[] serde_json::Number => NUMBER;
    impl[] serde_json::Map<String, serde_json::Value> => map::<String, serde_json::Value>(), default EMPTY_MAP;
}

impl<T: Contract> Contract for Option<T> {
    const SHAPE: Link = Link::to(&Shape::Optional(T::SHAPE));
    const DEFAULT: Option<Literal> = Some(Literal::Null);

    fn as_sent(&self) -> Option<serde_json::Value> {
        self.as_ref().map_or(Some(serde_json::Value::Null), T::as_sent)
    }
}

impl<T: Contract> Contract for Vec<T> {
    const SHAPE: Link = Link::to(&list::<T>(false));
    const DEFAULT: Option<Literal> = Some(EMPTY_LIST);

    fn as_sent(&self) -> Option<serde_json::Value> {
        self.iter().map(T::as_sent).collect()
    }
}

impl Contract for () {
    const SHAPE: Link = Link::to(&Shape::Leaf(Node::Null));
    const AS_RESULT: Output<Link> = Output::Nothing;
}

impl Contract for str {
    const SHAPE: Link = Link::to(&TEXT);
    const DEFAULT: Option<Literal> = Some(Literal::Text(""));
    const AS_RESULT: Output<Link> = Output::Text;
}

/// Types that serde treats as the `$inner` that they hold.
macro_rules! transparent {
    ($(impl[$($generics:tt)*] $ty:ty => $inner:ty;)*) => {$(
        impl<$($generics)*> Contract for $ty {
            const SHAPE: Link = <$inner>::SHAPE;
            const DEFAULT: Option<Literal> = <$inner>::DEFAULT;
            const AS_RESULT: Output<Link> = <$inner>::AS_RESULT;
        }
    )*};
}

transparent! {
    impl[] String => str;
    impl[T: Contract + ?Sized] &T => T;
    impl[T: Contract + ?Sized] Box<T> => T;
    impl[T: Contract + ?Sized] rc::Rc<T> => T;
    impl[T: Contract + ?Sized] sync::Arc<T> => T;
    impl[T: Contract + ToOwned + ?Sized] Cow<'_, T> => T;
    impl[T: Contract] cell::Cell<T> => T;
    impl[T: Contract + ?Sized] cell::RefCell<T> => T;
    impl[T: Contract + ?Sized] sync::Mutex<T> => T;
    impl[T: Contract + ?Sized] sync::RwLock<T> => T;
    impl[T: Contract] num::Wrapping<T> => T;
    impl[T: Contract] cmp::Reverse<T> => T;
}

/// `usize` is 64 bits wide on every target, so that one lock serves them all.
macro_rules! unsigned {
    ($($ty:ty => $max:expr),*) => {$(contracts! {
        impl[] $ty => integers(0, $max as i128), default Literal::Integer(0);
        impl[] NonZero<$ty> => integers(1, $max as i128);
    })*};
}

macro_rules! signed {
    ($($ty:ty => $width:ty),*) => {$(contracts! {
        impl[] $ty => integers(<$width>::MIN as i128, <$width>::MAX as i128), default Literal::Integer(0);
        impl[] NonZero<$ty> => named(
            stringify!($width),
            &Shape::Choice(&[
                Member::new("", Link::to(&integers(<$width>::MIN as i128, -1))),
                Member::new("", Link::to(&integers(1, <$width>::MAX as i128))),
            ]),
            &[],
        );
    })*};
}

unsigned!(u8 => u8::MAX, u16 => u16::MAX, u32 => u32::MAX, u64 => u64::MAX, usize => u64::MAX, u128 => i128::MAX);
signed!(i8 => i8, i16 => i16, i32 => i32, i64 => i64, isize => i64, i128 => i128);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        contracts! {
            impl[$first: Contract, $($rest: Contract),*] ($first, $($rest),*) =>
                Shape::Tuple(&[Member::new("", $first::SHAPE), $(Member::new("", $rest::SHAPE)),*]);
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
