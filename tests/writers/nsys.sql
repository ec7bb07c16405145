-- Two processes, 10 and 20, each of which calls its GPU device 0 and its launch correlation 1.
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'scale(float *)'),
    (3, 'shift(float *)'), (4, 'aten::mul, seq = 3, op_id = 9, sizes = [[2, 4], []]'),
    (5, 'cudaMalloc_v3020'), (6, 'poll'), (7, 'main'), (8, 'solve'), (9, '/opt/app'),
    (10, 'API_TOKEN=hunter2-secret'), (11, 'worker');
CREATE TABLE TARGET_INFO_SYSTEM_ENV (name TEXT, value TEXT);
INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES ('Hostname', 'node1'),
    ('DeviceEnvironment', 'API_TOKEN=hunter2-secret');
CREATE TABLE META_DATA_CAPTURE (name TEXT, value TEXT);
INSERT INTO META_DATA_CAPTURE VALUES ('PROCESS_0:COMMAND', 'app'),
    ('PROCESS_0:ARGUMENT_0', '--token=hunter2-secret'),
    ('PROCESS_0:ENVIRONMENT_VARIABLE', 'API_TOKEN=hunter2-secret');
CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (0, 0, 10), (1, 0, 20);
CREATE TABLE ThreadNames (nameId, globalTid);
INSERT INTO ThreadNames VALUES (11, 10 << 24 | 11);
CREATE TABLE NVTX_EVENTS (start, end, eventType, text, textId, globalTid);
INSERT INTO NVTX_EVENTS VALUES (0, 1000, 59, 'iteration 7', NULL, 10 << 24 | 11),
    (50, 300, 59, NULL, 4, 10 << 24 | 11), (60, NULL, 34, 'ready', NULL, 10 << 24 | 11),
    (-5, NULL, 75, 'a domain', NULL, 10 << 24 | 11);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId, returnValue);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (100, 120, 10 << 24 | 11, 1, 1, 0),
    (130, 160, 20 << 24 | 21, 1, 1, 0), (400, 405, 10 << 24 | 11, 2, 5, 2);
CREATE TABLE OSRT_API (start, end, globalTid, nameId);
INSERT INTO OSRT_API VALUES (500, 570, 10 << 24 | 11, 6);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, correlationId, globalPid,
    bytes, copyKind, srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (600, 640, 0, 7, 3, 10 << 24, 4096, 1, 0, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, deviceId, streamId, correlationId,
    globalPid, graphId);
INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (700, 750, 0, 7, 4, 10 << 24, 5);
CREATE TABLE COMPOSITE_EVENTS (id, start, globalTid);
INSERT INTO COMPOSITE_EVENTS VALUES (1, 10, 10 << 24 | 11), (2, 20, 10 << 24 | 11);
CREATE TABLE SAMPLING_CALLCHAINS (id, symbol, module, stackDepth);
INSERT INTO SAMPLING_CALLCHAINS VALUES (1, 7, 9, 1), (1, 8, 9, 0);
CREATE TABLE TARGET_INFO_GPU_METRICS (typeId, metricId, metricName);
INSERT INTO TARGET_INFO_GPU_METRICS VALUES (1 << 48 | 1, 3, 'SMs Active [Throughput %]');
CREATE TABLE GPU_METRICS (timestamp, typeId, metricId, value);
INSERT INTO GPU_METRICS VALUES (250, 1 << 48 | 1, 3, 62);
CREATE TABLE SCHED_EVENTS (start, cpu);
INSERT INTO SCHED_EVENTS VALUES (1, 0), (2, 0);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid,
    demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread,
    staticSharedMemory, dynamicSharedMemory);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES
    (200, 300, 0, 7, 1, 10 << 24, 2, 8, 1, 1, 128, 1, 1, 32, 16, 48),
    (210, 410, 0, 7, 1, 20 << 24, 3, 4, 1, 1, 256, 1, 1, 16, 0, 0);
