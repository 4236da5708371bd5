//! Warp operations, barriers and the end of a thread.

use gpukernel_abi::SiteKind;

use super::{Kind, Machine};
use crate::frontend::import::nvvm::{match_all, match_any, shuffle, tally, vote};
use crate::ir::{Builder, Gate, Named, Op, Sync, Ty};

impl Machine<'_, '_> {
    pub(super) fn threads(&mut self, opcode: &str) -> Option<()> {
        const WORD: Kind = Kind::U32;
        let (kind, synchronised) = (self.kind(), self.take("sync"));
        let value = match opcode {
            "exit" => {
                self.b.exit();
                return Some(());
            }
            "nanosleep" => return Some(()),
            "trap" | "brkpt" => {
                let site = self.map.site(SiteKind::Trap, self.b.loc);
                self.b.fault("gk_fault", site, &[]);
                return Some(());
            }
            "bar" | "barrier" => return self.barrier(synchronised),
            "activemask" => self.b.sync(Sync::ActiveMask, &[]),
            _ if !synchronised => {
                return self.fail(format!("`{opcode}` without `.sync` is not emulated"));
            }
            "shfl" => {
                let [value, lane, clamp, mask] = self.sources([WORD; 4])?;
                let both = shuffle(self.b, self.modifiers.pop()?, [mask, value, lane, clamp])?;
                return self.write_pair(both);
            }
            "vote" => {
                let [condition, mask] = self.sources([Kind::PREDICATE, WORD])?;
                vote(self.b, self.modifiers.pop()?, Some(mask), condition)?
            }
            "match" => {
                let [value, mask] = self
                    .sources([kind.filter(|kind| matches!(kind.ty, Ty::I32 | Ty::I64))?, WORD])?;
                if self.take_any(&["any", "all"])? == "all" {
                    let both = match_all(self.b, mask, value);
                    return self.write_pair(both);
                }
                match_any(self.b, mask, value)
            }
            _ => {
                let ([value, mask], op) = (self.sources([WORD; 2])?, self.modifiers.pop()?);
                let unsigned = matches!(op, "min" | "max") && !kind?.signed;
                let sync =
                    Sync::from_name(&format!("redux_{}{op}", if unsigned { "u" } else { "" }))?;
                Some(self.b.sync(sync, &[mask, value]))
                    .filter(|_| kind.is_some_and(|kind| kind.ty == Ty::I32))?
            }
        };
        self.give(value, false)
    }

    fn barrier(&mut self, synchronised: bool) -> Option<()> {
        self.modifiers.retain(|modifier| !["cta", "aligned"].contains(modifier));
        let operands = self.operands.clone();
        let (gate, named, condition) = match &operands[..] {
            &[mask] if synchronised && self.take("warp") => {
                let mask = self.read(mask, Kind::U32)?;
                self.b.sync(Sync::Warp, &[mask]);
                return Some(());
            }
            named @ ([_] | [_, _]) if synchronised => (Gate::Wait, named, None),
            named @ [_, _] if self.take("arrive") => (Gate::Arrive, named, None),
            [_, named @ .., condition] if matches!(named.len(), 1 | 2) && self.take("red") => {
                (Gate::Count, named, Some(*condition))
            }
            _ => return None,
        };
        let number = self.read(named[0], Kind::U32)?;
        let threads = match named.get(1) {
            Some(&threads) => self.read(threads, Kind::U32)?,
            None => self.b.i32(0),
        };
        let pass =
            |b: &mut Builder<'_>, vote| b.value(Op::Gate(gate), &[number, threads, vote], Ty::I32);
        let Some(condition) = condition else {
            let nothing = self.b.i32(0);
            pass(self.b, nothing);
            return Some(());
        };
        let condition = self.read(condition, Kind::PREDICATE)?;
        let outcome = tally(self.b, self.modifiers.pop()?, condition, &pass)?;
        self.give(outcome, false)
    }
}
