// Events and their pools. Waiting for an event is what starts the work before it.
#include "driver.h"

struct _ze_event_pool_handle_t {
    Object object;
    uint32_t count;
    bool taken[];
};

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *description, uint32_t, ze_device_handle_t *,
                               ze_event_pool_handle_t *pool) {
    CALL(zeEventPoolCreate);
    if (!(description->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE)) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    *pool = create(POOL, sizeof **pool + description->count, context);
    (*pool)->count = description->count;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool) {
    CALL(zeEventPoolDestroy);
    destroy(POOL, pool);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_event(ze_event_pool_handle_t pool, const ze_event_desc_t *description, ze_event_handle_t *event) {
    CALL(zeEventCreate);
    require(POOL, pool);
    if (description->index >= pool->count || pool->taken[description->index]) violate("an event's index is taken or past its pool");
    if (!(description->signal & ZE_EVENT_SCOPE_FLAG_HOST)) violate("without the host's scope, an event does not show it what was written");
    *event = create(EVENT, sizeof **event, pool->object.context);
    (*event)->pool = pool;
    (*event)->index = description->index;
    pool->taken[description->index] = true;
    pool->object.users++;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_event(ze_event_handle_t event) {
    CALL(zeEventDestroy);
    destroy(EVENT, event);
    event->pool->taken[event->index] = false;
    event->pool->object.users--;
    return ZE_RESULT_SUCCESS;
}

// One question is no wait yet, but a second is.
static ze_result_t query(ze_event_handle_t event) {
    CALL(zeEventQueryStatus);
    require(EVENT, event);
    ALIVE(event->object.context);
    if (event->asked) demand(event);
    event->asked = true;
    return event->signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

static ze_result_t synchronize(ze_event_handle_t event, uint64_t timeout) {
    CALL(zeEventHostSynchronize);
    require(EVENT, event);
    demand(event);
    if (!event->signalled && !event->list) violate("the host waits for an event that nothing will signal");
    event->object.users++;
    while (!event->signalled && timeout == UINT64_MAX && !event->object.context->device->lost) pthread_cond_wait(&changed, &mutex);
    event->object.users--;
    ALIVE(event->object.context);
    return event->signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

static ze_result_t reset(ze_event_handle_t event) {
    CALL(zeEventHostReset);
    require(EVENT, event);
    ALIVE(event->object.context);
    if (event->object.users) violate("an event was reset while something waits for it or is to signal it");
    event->signalled = event->asked = false;
    return ZE_RESULT_SUCCESS;
}

TABLE(EventPool, event_pool, .pfnCreate = create_pool, .pfnDestroy = destroy_pool)
TABLE(Event, event, .pfnCreate = create_event, .pfnDestroy = destroy_event, .pfnQueryStatus = query,
      .pfnHostSynchronize = synchronize, .pfnHostReset = reset)
