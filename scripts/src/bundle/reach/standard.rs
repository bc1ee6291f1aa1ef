//! The little that the bundler knows about the standard library, by name.

use crate::bundle::syntax::pattern::Words;

/// Imports that bring no method into scope. A name that is missing here only costs an import.
const NO_METHODS: Words = Words(
    "Arc Arguments BTreeMap BTreeSet BinaryHeap Bound Box BufReader BufWriter Cell Cow Duration \
     Entry ErrorKind File Formatter Fuse FusedIterator HashMap HashSet Layout LinkedList \
     ManuallyDrop MaybeUninit Mutex NonNull Ordering Peekable PhantomData RandomState Range \
     RangeFrom RangeFull RangeInclusive RangeTo RangeToInclusive Rc RefCell Result Reverse Stdin \
     StdinLock Stdout StdoutLock String Vec VecDeque Wrapping",
);

/// The traits that old code uses as types, without `dyn`.
const OBJECT_TRAITS: Words = Words(
    "Any AsRef BufRead Debug Display DoubleEndedIterator ExactSizeIterator Hasher Iterator Read \
     ToString Write",
);

pub const INTEGERS: Words = Words("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize");

/// Whether importing `path` may be what makes a method call work.
pub fn may_bring_methods(path: &str) -> bool {
    let name = last_name(path);
    name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
        && !NO_METHODS.contains(name)
}

/// Whether `path` is a trait that can be an object.
pub fn is_object_trait(path: &str) -> bool {
    OBJECT_TRAITS.contains(last_name(path)) || path.ends_with("error::Error")
}

pub fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
