// Streams, events and graphs. Work is done as late as it may be: when someone waits for it, or its stream is full.
#include "driver.h"

enum { MOST_QUEUED = 1024, RELAXED_CAPTURE = 2, NO_TIMING = 2 };

typedef struct {
    Work *first, *last;
} List;

typedef struct {
    Object object;
    List list;
} Graph;

// Its work is numbered from 1. Each piece takes a millisecond on the clock that events read.
typedef struct {
    Object object;
    List list;
    uint64_t id, queued, done;
    long polls;
    Graph *capture;
    int mode, invalidated;
    pthread_t capturer;
} Stream;

// It has passed when its stream has done the work with its number, or is gone.
typedef struct {
    Object object;
    unsigned flags;
    uint64_t stream, place;
    long polls, time;
} Event;

static long milliseconds;
static int captures;

static void append(List *list, Work work) {
    Work *copy = memcpy(malloc(sizeof work), &work, sizeof work);
    copy->next = NULL;
    copy->data = work.data ? memcpy(malloc(work.bytes + 1), work.data, work.bytes) : NULL;
    if (list->first) list->last->next = copy;
    else list->first = copy;
    list->last = copy;
}

static Work *take(List *list) {
    Work *work = list->first;
    if (work) list->first = work->next;
    return work;
}

static void discard(Work *work) {
    free(work->data);
    free(work);
}

static Stream *stream_numbered(uint64_t id) {
    Stream *stream = (Stream *) objects[STREAM];
    while (stream && stream->id != id) stream = (Stream *) stream->object.next;
    return stream;
}

static void run_until(Stream *stream, uint64_t place) {
    while (stream && stream->done < place) {
        Work *work = take(&stream->list);
        stream->done++;
        if (work->type == WAIT) {
            run_until(stream_numbered(work->source), work->count);
        } else if (work->type == RECORD) {
            Event *event = work->subject;
            if (exists(EVENT, event) && event->stream == stream->id) event->time = milliseconds;
        } else if (!stream->object.gpu->sticky) {
            milliseconds++;
            if (work->type == KERNEL) run_kernel(stream->object.gpu, work);
            else run_transfer(work);
        }
        discard(work);
    }
}

// Waiting lets go of the lock, and the stream may go meanwhile.
static int wait_for(Gpu *gpu, uint64_t id, uint64_t place) {
    Stream *stream = stream_numbered(id);
    if (stream && stream->done < place) await_release();
    run_until(stream_numbered(id), place);
    return gpu->sticky;
}

static int query(Gpu *gpu, uint64_t id, uint64_t place, long *polls) {
    Stream *stream = stream_numbered(id);
    if (stream && stream->done < place && (*number("held") || (*polls)++ < *number("polls"))) return NOT_READY;
    *polls = 0;
    return wait_for(gpu, id, place);
}

static int check_stream(Stream *stream, int waits) {
    if (!exists(STREAM, stream)) violate("a stream was used that is not one of those created, or is destroyed");
    REQUIRE(exists(STREAM, stream), INVALID_HANDLE);
    if (waits && stream->capture) {
        stream->invalidated = 1;
        return STREAM_CAPTURE_UNSUPPORTED;
    }
    return SUCCESS;
}
#define CHECK_STREAM(stream, waits) for (int error = check_stream(stream, waits); error;) return error

int submit(void *handle, Work work) {
    Stream *stream = handle;
    CHECK_STREAM(stream, 0);
    if (stream->object.gpu != current) violate("work was queued while another GPU's context was current");
    REQUIRE(stream->object.gpu == current, INVALID_HANDLE);
    if (stream->capture) {
        REQUIRE(!stream->invalidated, STREAM_CAPTURE_INVALIDATED);
        append(&stream->capture->list, work);
        return SUCCESS;
    }
    append(&stream->list, work);
    return ++stream->queued - stream->done > MOST_QUEUED ? wait_for(current, stream->id, stream->done + 1) : SUCCESS;
}

int finish_stream(void *handle) {
    Stream *stream = handle;
    CHECK_STREAM(stream, 1);
    return wait_for(stream->object.gpu, stream->id, stream->queued);
}

int refuse_during_capture(void) {
    int refused = 0;
    for (Stream *stream = (Stream *) objects[STREAM]; captures && stream; stream = (Stream *) stream->object.next) {
        if (!stream->capture || stream->mode == RELAXED_CAPTURE) continue;
        if (stream->mode == 0 || pthread_equal(stream->capturer, pthread_self())) refused = stream->invalidated = 1;
    }
    return refused;
}

int cuStreamCreate(Stream **stream, unsigned flags) {
    static uint64_t ids;
    CALL_IN_CONTEXT;
    *stream = create(STREAM, sizeof(Stream));
    (*stream)->id = ++ids;
    return SUCCESS;
}

int cuStreamDestroy_v2(Stream *stream) {
    CALL_IN_CONTEXT;
    CHECK_STREAM(stream, 1);
    run_until(stream, stream->queued);
    destroy(STREAM, stream);
    return SUCCESS;
}

int cuStreamSynchronize(Stream *stream) {
    CALL_IN_CONTEXT;
    return finish_stream(stream);
}

int cuStreamQuery(Stream *stream) {
    CALL_IN_CONTEXT;
    CHECK_STREAM(stream, 1);
    return query(stream->object.gpu, stream->id, stream->queued, &stream->polls);
}

int cuCtxSynchronize(void) {
    CALL_IN_CONTEXT;
    await_release();
    for (Stream *stream = (Stream *) objects[STREAM]; stream; stream = (Stream *) stream->object.next)
        if (stream->object.gpu == current) run_until(stream, stream->queued);
    return current->sticky;
}

#define CALL_WITH(kind, handle) \
    CALL_IN_CONTEXT; \
    if (!exists(kind, handle)) violate("the handle " #handle " was not valid"); \
    REQUIRE(exists(kind, handle), INVALID_HANDLE)

int cuEventCreate(Event **event, unsigned flags) {
    CALL_IN_CONTEXT;
    *event = create(EVENT, sizeof(Event));
    (*event)->flags = flags;
    return SUCCESS;
}

int cuEventDestroy_v2(Event *event) {
    CALL_WITH(EVENT, event);
    destroy(EVENT, event);
    return SUCCESS;
}

int cuEventRecord(Event *event, Stream *stream) {
    CALL_WITH(EVENT, event);
    CHECK_STREAM(stream, 0);
    REQUIRE(event->object.gpu == stream->object.gpu, INVALID_HANDLE);
    REQUIRE(!stream->capture, NOT_SUPPORTED);
    event->stream = stream->id;
    event->place = stream->queued + 1;
    return submit(stream, (Work) {.type = RECORD, .subject = event});
}

int cuEventQuery(Event *event) {
    CALL_WITH(EVENT, event);
    return query(event->object.gpu, event->stream, event->place, &event->polls);
}

int cuEventSynchronize(Event *event) {
    CALL_WITH(EVENT, event);
    return wait_for(event->object.gpu, event->stream, event->place);
}

int cuEventElapsedTime(float *elapsed, Event *start, Event *stop) {
    CALL_WITH(EVENT, start);
    REQUIRE(exists(EVENT, stop) && start->stream && stop->stream && start->object.gpu == stop->object.gpu, INVALID_HANDLE);
    REQUIRE(!((start->flags | stop->flags) & NO_TIMING), INVALID_HANDLE);
    Stream *first = stream_numbered(start->stream), *second = stream_numbered(stop->stream);
    REQUIRE((!first || first->done >= start->place) && (!second || second->done >= stop->place), NOT_READY);
    *elapsed = stop->time - start->time;
    return SUCCESS;
}

int cuStreamWaitEvent(Stream *stream, Event *event, unsigned flags) {
    CALL_WITH(EVENT, event);
    CHECK_STREAM(stream, 1);
    return submit(stream, (Work) {.type = WAIT, .source = event->stream, .count = event->place});
}

int cuStreamBeginCapture_v2(Stream *stream, int mode) {
    CALL_WITH(STREAM, stream);
    REQUIRE(!stream->capture, ILLEGAL_STATE);
    stream->capture = create(GRAPH, sizeof(Graph));
    stream->mode = mode;
    stream->invalidated = 0;
    stream->capturer = pthread_self();
    captures++;
    return SUCCESS;
}

static void destroy_graph(Kind kind, Graph *graph) {
    for (Work *work; (work = take(&graph->list));) discard(work);
    destroy(kind, graph);
}

int cuStreamEndCapture(Stream *stream, Graph **graph) {
    CALL_WITH(STREAM, stream);
    REQUIRE(stream->capture, ILLEGAL_STATE);
    REQUIRE(stream->mode == RELAXED_CAPTURE || pthread_equal(stream->capturer, pthread_self()), STREAM_CAPTURE_WRONG_THREAD);
    *graph = stream->invalidated ? NULL : stream->capture;
    if (stream->invalidated) destroy_graph(GRAPH, stream->capture);
    stream->capture = NULL;
    captures--;
    return *graph ? SUCCESS : STREAM_CAPTURE_INVALIDATED;
}

int cuGraphInstantiateWithFlags(Graph **executable, Graph *graph, unsigned long long flags) {
    CALL_WITH(GRAPH, graph);
    *executable = create(EXECUTABLE, sizeof(Graph));
    for (Work *work = graph->list.first; work; work = work->next) append(&(*executable)->list, *work);
    return SUCCESS;
}

int cuGraphUpload(Graph *executable, Stream *stream) {
    CALL_WITH(EXECUTABLE, executable);
    return check_stream(stream, 0);
}

int cuGraphLaunch(Graph *executable, Stream *stream) {
    CALL_WITH(EXECUTABLE, executable);
    CHECK_STREAM(stream, 1);
    int result = SUCCESS;
    for (Work *work = executable->list.first; work && !result; work = work->next) result = submit(stream, *work);
    return result;
}

int cuGraphDestroy(Graph *graph) {
    CALL_WITH(GRAPH, graph);
    destroy_graph(GRAPH, graph);
    return SUCCESS;
}

int cuGraphExecDestroy(Graph *executable) {
    CALL_WITH(EXECUTABLE, executable);
    destroy_graph(EXECUTABLE, executable);
    return SUCCESS;
}
