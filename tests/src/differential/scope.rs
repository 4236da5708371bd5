//! Which threads run a piece of code together. The generator's freedom from races and deadlocks
//! rests on this.

/// Among which threads a value or a branch may differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Block,
    Warp,
    Thread,
}

#[derive(Clone)]
pub struct Scope {
    /// The most divergent branch around this code.
    pub level: Level,
    /// An expression for the lanes that run it together, if they are known.
    pub lanes: Option<String>,
    /// The statements that may leave it, each with the most divergent branch it may stand under.
    pub jumps: Vec<(String, Level)>,
    /// The loop counters in sight. A level here holds among the threads that run the code together.
    pub counters: Vec<(String, Level)>,
    pub depth: u32,
    /// Whether it is in a function that the kernel calls.
    pub is_called: bool,
}

impl Scope {
    pub fn kernel() -> Self {
        Self {
            level: Level::Block,
            lanes: Some("0xffffffffu".into()),
            jumps: Vec::new(),
            counters: Vec::new(),
            depth: 0,
            is_called: false,
        }
    }

    pub fn function() -> Self {
        Self { is_called: true, ..Self::kernel() }
    }

    /// The scope under a branch of this level.
    pub fn under(&self, level: Level) -> Self {
        let mut inner = self.clone();
        inner.level = self.level.max(level);
        inner.lanes.take_if(|_| level == Level::Thread);
        inner.jumps.retain(|(_, allowed)| *allowed >= level);
        inner.depth += 1;
        inner
    }

    pub fn with_lanes(mut self, lanes: String) -> Self {
        self.lanes = Some(lanes);
        self
    }

    pub fn with_jump(mut self, jump: impl Into<String>, level: Level) -> Self {
        self.jumps.push((jump.into(), level));
        self
    }

    pub fn with_counter(mut self, counter: &str, level: Level) -> Self {
        self.counters.push((counter.into(), level));
        self
    }

    /// Inside a loop or a switch, `break` and `continue` no longer mean what they did.
    pub fn shadowed(mut self) -> Self {
        (self.jumps).retain(|(jump, _)| jump != "break;" && jump != "continue;");
        self
    }
}
