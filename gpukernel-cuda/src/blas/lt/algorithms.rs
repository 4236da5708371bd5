//! An algorithm is one of the kernels, and a number of parts along k. None needs a workspace.

use super::attributes::{PREFERENCES, give, take};
use super::matmul::Matmul;
use crate::blas::handle::Handle;
use crate::blas::operands::Address;
use crate::blas::plan::{KERNELS, Plan, Problem};
use crate::blas::status::{Status, require};
use crate::blas::types::{Type, scale_of};
use crate::ffi::{In, Out};
use crate::model::{Code, Device, Result, Stream, not_supported};

const ID: usize = 0;
const SPLITK_NUM: usize = 2;
/// Tells an algorithm from memory that was never set.
const MARK: u64 = u64::from_le_bytes(*b"gpukernl");

/// `cublasLtMatmulAlgo_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Algorithm {
    mark: u64,
    /// By `cublasLtMatmulAlgoConfigAttributes_t`. Those that have no name here have no effect.
    attributes: [u32; 14],
}

/// `cublasLtMatmulHeuristicResult_t`.
#[repr(C)]
struct Finding {
    algorithm: Algorithm,
    workspace_bytes: usize,
    status: Status,
    waves: f32,
    reserved: [i32; 4],
}

impl Algorithm {
    fn of(Plan { kernel, parts }: Plan) -> Self {
        let mut attributes = [0; 14];
        (attributes[ID], attributes[SPLITK_NUM]) = (kernel as u32, parts);
        Self { mark: MARK, attributes }
    }

    fn plan(&self, problem: &Problem) -> Result<Plan> {
        let plan =
            Plan { kernel: self.attributes[ID] as usize, parts: self.attributes[SPLITK_NUM] };
        match self.mark == MARK && KERNELS.get(plan.kernel).is_some_and(|it| it.can_do(problem)) {
            true => Ok(plan),
            false => Err(not_supported("that algorithm, for that product,")),
        }
    }
}

impl Finding {
    fn of(plan: Plan, device: &Device, problem: &Problem) -> Self {
        let units = device.inner.limits().compute_units;
        let waves = plan.blocks(units, problem) as f32 / units as f32;
        Self {
            algorithm: Algorithm::of(plan),
            workspace_bytes: 0,
            status: Status(0),
            waves,
            reserved: [0; 4],
        }
    }
}

/// The kernels that take A, B, C and D of these types.
fn kernels_for(compute: i32, [a, b, c, d]: [i32; 4]) -> Result<impl Iterator<Item = usize>> {
    let ty = Type::of(a)?;
    Code::NOT_SUPPORTED.unless(c == d)?;
    scale_of(compute, [ty, Type::of(b)?, Type::of(d)?])?;
    Ok((0..KERNELS.len()).filter(move |&index| KERNELS[index].takes(ty, false)))
}

/// Writes as many of the items as the program has room for, and how many that is.
fn list<T>(items: impl Iterator<Item = T>, room: i32, to: *mut T, count: Out<i32>) -> Result<()> {
    require(room > 0 && !to.is_null(), "there is no room for a result")?;
    count.set_with(|| {
        // SAFETY: the program says that the array has that room.
        let write = |(index, item)| unsafe { to.add(index).write(item) };
        Ok(items.take(room as usize).enumerate().map(write).count() as i32)
    })
}

fn attribute(number: u32) -> Result<(usize, usize)> {
    require(number <= 8, format_args!("there is no attribute {number}"))?;
    // The inner and the cluster's shapes have 16 bits.
    Ok((number as usize, if number < 7 { 4 } else { 2 }))
}

routine! {
    fn cublasLtMatmul(
        handle: Handle, description: usize, alpha: Address, a: Address, a_layout: usize, b: Address,
        b_layout: usize, beta: Address, c: Address, c_layout: usize, d: Address, d_layout: usize,
        algorithm: In<Algorithm>, _workspace: Address, _workspace_bytes: usize, stream: usize,
    ) {
        handle.check()?;
        let matmul = Matmul::new(description, [a_layout, b_layout, c_layout, d_layout], [a, b, c, d])?;
        let plan = algorithm.get().ok().map(|it| it.plan(&matmul.problem())).transpose()?;
        matmul.run(&*Stream::find(stream)?, [alpha, beta], plan)
    }

    fn cublasLtMatmulAlgoGetHeuristic(
        handle: Handle, description: usize, a: usize, b: usize, c: usize, d: usize, preference: usize,
        room: i32, findings: *mut Finding, count: Out<i32>,
    ) {
        handle.check()?;
        count.offer(0);
        PREFERENCES.values(preference)?;
        let (device, problem) = (Device::usable()?, Matmul::new(description, [a, b, c, d], [0; 4])?.problem());
        let mut plans = Vec::from_iter(Plan::each(device, &problem));
        plans.sort_by(|a, b| a.0.total_cmp(&b.0));
        list(plans.into_iter().map(|(_, plan)| Finding::of(plan, device, &problem)), room, findings, count)
    }

    fn cublasLtMatmulAlgoCheck(
        handle: Handle, description: usize, a: usize, b: usize, c: usize, d: usize,
        algorithm: In<Algorithm>, finding: Out<Finding>,
    ) {
        handle.check()?;
        let (problem, algorithm) = (Matmul::new(description, [a, b, c, d], [0; 4])?.problem(), *algorithm.get()?);
        finding.set(Finding { algorithm, ..Finding::of(algorithm.plan(&problem)?, Device::usable()?, &problem) })
    }

    fn cublasLtMatmulAlgoGetIds(
        handle: Handle, compute: i32, _scale: i32, a: i32, b: i32, c: i32, d: i32, room: i32, ids: *mut i32,
        count: Out<i32>,
    ) {
        handle.check()?;
        list(kernels_for(compute, [a, b, c, d])?.map(|index| index as i32), room, ids, count)
    }

    fn cublasLtMatmulAlgoInit(
        handle: Handle, compute: i32, _scale: i32, a: i32, b: i32, c: i32, d: i32, id: i32, algorithm: Out<Algorithm>,
    ) {
        handle.check()?;
        let kernel = kernels_for(compute, [a, b, c, d])?.find(|&index| index as i32 == id);
        algorithm.set(Algorithm::of(Plan { kernel: kernel.ok_or(Code::NOT_SUPPORTED)?, parts: 1 }))
    }

    fn cublasLtMatmulAlgoConfigSetAttribute(algorithm: Option<&mut Algorithm>, number: u32, from: In<u8>, given: usize) {
        let (number, size) = attribute(number)?;
        require(number != ID, "an algorithm's number cannot be set")?;
        algorithm.ok_or(Code::INVALID_VALUE)?.attributes[number] = take(from, given, size)? as u32;
        Ok(())
    }

    fn cublasLtMatmulAlgoConfigGetAttribute(
        algorithm: In<Algorithm>, number: u32, to: *mut u8, room: usize, written: Out<usize>,
    ) {
        let (number, size) = attribute(number)?;
        give(algorithm.get()?.attributes[number].into(), size, to, room, written)
    }
}
