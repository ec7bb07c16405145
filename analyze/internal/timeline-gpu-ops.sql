-- timeline-gpu-ops: every timed GPU operation, by track and time.
-- @column track integer  Its queue's id.
-- @column ts_ns integer timestamp  Its start.
-- @column dur_ns integer ns  Its length.
-- @column frame integer  Its frame's id.
-- @column launch_track integer  The track of the call that launched it.
-- @column launch_ts_ns integer timestamp  That call's start.
SELECT track, ts_ns, dur_ns, frame, launch_track, launch_ts_ns FROM scope_gpu_op WHERE ts_ns IS NOT NULL;
