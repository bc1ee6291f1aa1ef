//! {{id}} {{title}}
//! <{{url}}>

#[allow(unused_imports)]
use common::{
    buffered::{print, println},
    input,
    marker::*,
};

fn main() {
    input! {
        n: i64,
    }
    println!("{n}");
}
