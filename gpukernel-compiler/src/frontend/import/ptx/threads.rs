//! Warp operations, barriers and the end of a thread.

use gpukernel_abi::SiteKind;

use super::{Kind, Machine};
use crate::frontend::import::nvvm::{match_all, match_any, shuffle, vote};
use crate::ir::{Named, Sync, Ty};

const OTHER_BARRIER: &str = "of the barriers, only number 0 for the whole block is emulated";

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
        let (number, condition) = match (self.take("red"), &self.operands[..]) {
            (false, &[only]) if synchronised => (only, None),
            (true, &[_, number, condition]) => (number, Some(condition)),
            _ => return self.fail(OTHER_BARRIER),
        };
        let number = self.read(number, Kind::U32)?;
        if self.take("warp") {
            self.b.sync(Sync::Warp, &[number]);
            return Some(());
        }
        if self.b.m.constant_of(number) != Some(0) {
            return self.fail(OTHER_BARRIER);
        }
        let Some(condition) = condition else {
            self.b.sync(Sync::Barrier, &[]);
            return Some(());
        };
        let condition = self.read(condition, Kind::PREDICATE)?;
        let outcome = vote(self.b, self.modifiers.pop()?, None, condition)?;
        self.give(outcome, false)
    }
}
