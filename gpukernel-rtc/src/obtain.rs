//! The response to a request: from the cache, or else from the tool.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use gpukernel_build::store::{Builder, Entry, Error, Tool};
use gpukernel_build::{Request, Response, Siblings};

/// A cached response serves even where the tool is not installed.
pub fn obtain(request: &Request) -> Result<Response, Error> {
    let tool = Tool::locate();
    let turn = turn(request);
    let _turn = turn.1.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = match Entry::find(request, tool.as_ref().ok()) {
        Some(entry) => entry,
        None => Builder::default().compile(request, &Siblings::default(), &tool?)?,
    };
    Ok(entry.response)
}

/// Threads with one request take turns, so that all but the first find it in the cache.
type Turn = (Request, Mutex<()>);

fn turn(request: &Request) -> Arc<Turn> {
    static UNDER_WAY: Mutex<Vec<Weak<Turn>>> = Mutex::new(Vec::new());
    let mut under_way = UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner);
    under_way.retain(|turn| turn.strong_count() > 0);
    let same = under_way.iter().filter_map(Weak::upgrade).find(|turn| turn.0 == *request);
    same.unwrap_or_else(|| {
        let turn = Arc::new((request.clone(), Mutex::new(())));
        under_way.push(Arc::downgrade(&turn));
        turn
    })
}
