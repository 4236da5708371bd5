// Thrust 1 includes the occupancy calculator, and calls none of it.
#pragma once
