//! Reads a case's tables, rows and options from its source.

use std::path::Path;

use gpukernel_build::Options;

use super::Result;

pub struct Case {
    pub name: String,
    pub options: Options,
    pub(super) tables: Vec<Table>,
}

pub struct Table {
    pub name: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub expression: String,
    pub ulps: u64,
    pub absolute: Option<f64>,
}

impl Case {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut case = Self {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            options: Options::default(),
            tables: Vec::new(),
        };
        case.add_file(path)?;
        Ok(case)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        for line in std::fs::read_to_string(path)?.lines() {
            if let Some(header) = line.strip_prefix("#include \"") {
                self.add_file(&path.with_file_name(header.trim_end_matches('"')))?;
            }
            let added = self.add(line.trim());
            added.ok_or_else(|| format!("{}: cannot read `{line}`", path.display()))?;
        }
        Ok(())
    }

    fn add(&mut self, line: &str) -> Option<()> {
        self.options.fast_math |= line == "// fast_math";
        if let Some(arch) = line.strip_prefix("// arch: ") {
            self.options.arch = Some(arch.to_owned());
        }
        let (bounds, rest) = match line.split_once('(') {
            Some(("EXACT", rest)) => (0, rest),
            Some(("ULP", rest)) => (1, rest),
            Some(("NEAR", rest)) => (2, rest),
            Some(("TABLE", rest)) => {
                let name = rest.split_once(')')?.0.to_owned();
                let rows = Vec::new();
                self.tables.push(Table { name, rows });
                return Some(());
            }
            _ => return Some(()),
        };
        let arguments = rest.rsplit_once(");")?.0.splitn(bounds + 1, ',');
        let mut arguments: Vec<_> = arguments.map(str::trim).collect();
        let row = Row {
            expression: arguments.pop()?.to_owned(),
            ulps: arguments.first().map_or(Ok(0), |it| it.parse()).ok()?,
            absolute: arguments.get(1).map(|it| it.parse()).transpose().ok()?,
        };
        self.tables.last_mut()?.rows.push(row);
        Some(())
    }
}
