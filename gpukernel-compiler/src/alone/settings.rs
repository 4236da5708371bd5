//! The words after a pass's name.

use gpukernel_abi::convention::header;
use gpukernel_abi::{Access, Layout, PointerSlot, texture};

use crate::analysis::{Group, Stage};
use crate::capabilities::{Capabilities, Lowering, PORTABLE, TARGETS, Waves};
use crate::ir::{Handle, Module, Op};

/// The bytes that parameters may take in the argument block. The lengths of views follow them.
const PARAMETER_BYTES: u32 = 256;

pub struct Settings {
    pub target: Capabilities,
    pub group: Group,
    pub stage: Stage,
    pub checked: bool,
    pub fast_math: bool,
    pub layout: Layout,
    pub handles: Vec<Handle>,
}

impl Settings {
    pub fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let size = header::SIZE + PARAMETER_BYTES;
        let mut this = Self {
            target: PORTABLE,
            group: Group::Block,
            stage: Stage::Ssa,
            checked: false,
            fast_math: false,
            layout: Layout { size, ..Layout::default() },
            handles: Vec::new(),
        };
        for word in words {
            this.set(word).ok_or_else(|| format!("`{word}` is not a setting"))?;
        }
        Ok(this)
    }

    fn set(&mut self, word: &str) -> Option<()> {
        let offsets = |list: &str| -> Option<Vec<u32>> {
            list.split(',').map(|number| number.parse().ok()).collect()
        };
        match word.split_once('=').unwrap_or((word, "")) {
            ("target", name) => self.target = *TARGETS.iter().find(|it| it.name == name)?,
            ("warp", "") => self.group = Group::warp(true),
            ("tile", size) => {
                let size = size.parse().ok().filter(|size: &u32| size.is_power_of_two())?;
                self.group = Group::Tile { size, whole_rows: false };
            }
            ("legal", "") => self.stage = Stage::Legal,
            ("checked", "") => self.checked = true,
            ("fast_math", "") => self.fast_math = true,
            ("params", list) => self.layout.params = offsets(list)?,
            ("textures", list) => {
                let handle =
                    |offset| Handle { kind: texture::Kind::Texture, offset, path: String::new() };
                self.handles = offsets(list)?.into_iter().map(handle).collect();
            }
            ("pointers", list) => {
                for offset in offsets(list)? {
                    self.layout.pointers.push(PointerSlot {
                        offset,
                        path: String::new(),
                        access: Access::Write,
                        length_offset: Some(self.layout.size),
                        before_offset: None,
                        only_followed: false,
                    });
                    self.layout.size += 8;
                }
            }
            _ => return None,
        }
        Some(())
    }

    pub fn waves(&self) -> Option<Waves> {
        if let Lowering::Waves(waves) = self.target.lowering { Some(waves) } else { None }
    }

    /// Passes take for granted that the layout has each slot that the module names.
    pub fn check(&self, m: &Module) -> Result<(), String> {
        let count = self.layout.pointers.len() as u32;
        match m.insts().find(|inst| matches!(inst.op, Op::PointerArgument(slot) if slot >= count)) {
            Some(inst) => Err(format!("`{}` needs an offset in the setting `pointers=`", inst.op)),
            None => Ok(()),
        }
    }
}
