//! The `pool/` rows. Everyone runs on mimalloc, which is also a peer by itself.

mod buffer;
mod frame;
mod lease;
mod threads;

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let rows = harness::Rows::from_args();
    rows.row("pool/lease", 1.4, lease::row);
    rows.row("pool/frame", 2.5, frame::row);
    rows.row("pool/threads", 2.0, threads::row);
    rows.row("pool/handoff", 1.5, threads::handoff);
}
