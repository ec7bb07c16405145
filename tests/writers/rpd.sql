-- A range around a launch and a copy; the copy's size is on its call.
CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string);
INSERT INTO rocpd_string VALUES (1, ''), (2, 'hipLaunchKernel'), (3, 'hipMemcpy'),
    (4, 'UserMarker'), (5, 'forward'), (6, 'KernelExecution'), (7, 'scale(float*)'),
    (8, 'CopyDeviceToHost'), (9, 'Barrier');
CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, pid, tid, start, end, apiName_id, args_id);
INSERT INTO rocpd_api VALUES (1, 5, 5, 100, 500, 4, 5), (2, 5, 5, 110, 130, 2, 1),
    (3, 5, 5, 140, 400, 3, 1);
CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId, queueId, start, end, description_id, opType_id);
INSERT INTO rocpd_op VALUES (1, 2, 0, 200, 300, 7, 6), (2, 2, 0, 310, 390, 1, 8),
    (3, 2, 0, 391, 395, 1, 9);
CREATE TABLE rocpd_api_ops (api_id, op_id);
INSERT INTO rocpd_api_ops VALUES (2, 1), (3, 2);
CREATE TABLE rocpd_copyapi (api_ptr_id, size, width);
INSERT INTO rocpd_copyapi VALUES (3, 64, '');
