#include "lab/server.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "util/pool.h"
#include "util/run.h"

enum { MAX_THREADS = 32, PORT_ATTEMPTS = 50, RECEIVE_BUFFER_BYTES = 1 << 20 };
/* An event names a connection by its index, or else one of these. */
enum { EVENT_UDP = PQZ_SERVER_CONNECTIONS, EVENT_TCP, EVENT_STOP, EVENT_KINDS };

typedef struct {
    int fd; /* -1 in a free slot */
    bool writing;
    double deadline;
    pqz_buf in, out;
    size_t sent;
} connection;

typedef struct {
    const pqz_listener *listener;
    int epoll;
    pqz_answerer answerer;
    size_t capacity;
    connection connections[PQZ_SERVER_CONNECTIONS];
    pqz_buf reply;
    uint8_t datagram[PQZ_MESSAGE_MAX];
} server_thread;

/* Opens and binds a socket. Returns -1 with errno set if that fails. */
static int bound_socket(const struct addrinfo *address, int type) {
    int fd = socket(address->ai_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) return -1;
    if (type == SOCK_STREAM) {
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    } else {
        setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER_BYTES}, sizeof(int));
    }
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 &&
        (type != SOCK_STREAM || listen(fd, SOMAXCONN) == 0))
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* Binds TCP and UDP to one port, and returns 0 or an errno. The port has the same offset in IPv4
 * and IPv6 addresses. */
static int bind_both(const struct addrinfo *address, uint16_t port, pqz_listener *out) {
    in_port_t *chosen = &((struct sockaddr_in *)address->ai_addr)->sin_port;
    *chosen = htons(port);
    *out = (pqz_listener){.udp = -1, .tcp = bound_socket(address, SOCK_STREAM)};
    if (out->tcp < 0) return errno;
    getsockname(out->tcp, address->ai_addr, &(socklen_t){address->ai_addrlen});
    out->port = ntohs(*chosen);
    out->udp = bound_socket(address, SOCK_DGRAM);
    int error = out->udp < 0 ? errno : 0;
    if (error) close(out->tcp);
    return error;
}

pqz_status pqz_listener_open(const char *host, uint16_t port, pqz_listener *out) {
    struct addrinfo *address, hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_DGRAM};
    if (getaddrinfo(host, NULL, &hints, &address) != 0)
        return pqz_fail(PQZ_EINPUT, "Give one such as 127.0.0.1 or ::1.",
                        "\"%s\" is not an IP address.", host);
    int error = bind_both(address, port, out);
    for (int attempt = 0; !port && error == EADDRINUSE && attempt < PORT_ATTEMPTS; attempt++)
        error = bind_both(address, port, out);
    freeaddrinfo(address);
    if (!error) return PQZ_OK;
    return pqz_fail(PQZ_EFAILED,
                    error == EADDRNOTAVAIL ? "Give one of this machine's addresses as --host."
                                           : "Choose another --port, or 0 for any free one.",
                    "Could not listen on %s port %u: %s.", host, port, strerror(error));
}

void pqz_listener_close(pqz_listener *listener) {
    close(listener->udp);
    close(listener->tcp);
}

/* Adds or changes a socket in the thread's epoll set. Its events will carry `name`. */
static bool watch(const server_thread *w, int operation, int fd, uint32_t events, size_t name) {
    return epoll_ctl(w->epoll, operation, fd, &(struct epoll_event){events, {.u64 = name}}) == 0;
}

static void serve_datagram(server_thread *w) {
    struct sockaddr_storage peer;
    socklen_t peer_len = sizeof peer;
    ssize_t len = recvfrom(w->listener->udp, w->datagram, sizeof w->datagram, 0,
                           (struct sockaddr *)&peer, &peer_len);
    if (len < 0) return;
    w->reply.len = 0;
    pqz_answer(&w->answerer, (pqz_bytes){w->datagram, (size_t)len}, false, &w->reply);
    if (w->reply.len)
        sendto(w->listener->udp, w->reply.data, w->reply.len, 0, (struct sockaddr *)&peer,
               peer_len);
}

static void hang_up(connection *c) {
    if (c->fd >= 0) close(c->fd);
    pqz_buf_free(&c->in);
    pqz_buf_free(&c->out);
    *c = (connection){.fd = -1};
}

/* Accepts a connection into a free slot, or else into that of the one that has idled longest. */
static void accept_connection(server_thread *w) {
    int fd = accept4(w->listener->tcp, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0) return;
    connection *c = w->connections; /* a free slot's deadline is 0, so those go first */
    for (size_t i = 1; i < w->capacity && c->fd >= 0; i++)
        if (w->connections[i].deadline < c->deadline) c = &w->connections[i];
    hang_up(c);
    c->fd = fd;
    c->deadline = pqz_now_seconds() + PQZ_SERVER_IDLE_SECONDS;
    if (!watch(w, EPOLL_CTL_ADD, fd, EPOLLIN, (size_t)(c - w->connections))) hang_up(c);
}

/* These three return false when the connection should be closed. */

static bool receive(connection *c) {
    size_t room = 2 + PQZ_SERVER_TCP_QUERY_BYTES - c->in.len;
    ssize_t len = recv(c->fd, pqz_buf_room(&c->in, room), room, 0);
    if (len > 0) c->in.len += (size_t)len;
    return len > 0 || (len < 0 && errno == EAGAIN);
}

static bool flush(connection *c) {
    if (!c->out.len) return true;
    ssize_t len = send(c->fd, c->out.data + c->sent, c->out.len - c->sent, MSG_NOSIGNAL);
    if (len < 0) return errno == EAGAIN;
    c->sent += (size_t)len;
    if (c->sent == c->out.len) c->sent = c->out.len = 0;
    return true;
}

/* Answers the whole queries that have arrived. Each waits until the response before it has left,
 * which bounds a connection's memory. */
static bool answer_received(server_thread *w, connection *c) {
    while (!c->out.len && c->in.len >= 2) {
        size_t len = pqz_get16(c->in.data);
        if (len > PQZ_SERVER_TCP_QUERY_BYTES) return false;
        if (c->in.len < 2 + len) break;
        pqz_buf_add16(&c->out, 0);
        pqz_answer(&w->answerer, (pqz_bytes){c->in.data + 2, len}, true, &c->out);
        if (c->out.len == 2) return false;
        pqz_set16(c->out.data, c->out.len - 2);
        c->in.len -= 2 + len;
        memmove(c->in.data, c->in.data + 2 + len, c->in.len);
        c->deadline = pqz_now_seconds() + PQZ_SERVER_IDLE_SECONDS;
        if (!flush(c)) return false;
    }
    return true;
}

static void serve_connection(server_thread *w, size_t index) {
    connection *c = &w->connections[index];
    if (c->fd < 0) return;
    bool open = (c->writing ? flush(c) : receive(c)) && answer_received(w, c);
    if (open && c->writing != (c->out.len != 0)) {
        c->writing = !c->writing;
        open = watch(w, EPOLL_CTL_MOD, c->fd, c->writing ? EPOLLOUT : EPOLLIN, index);
    }
    if (!open) hang_up(c);
}

static void close_overdue(server_thread *w, double now) {
    for (size_t i = 0; i < w->capacity; i++)
        if (w->connections[i].fd >= 0 && w->connections[i].deadline < now)
            hang_up(&w->connections[i]);
}

/* One thread's event loop. */
static void serve_events(server_thread *w) {
    for (double swept = 0;;) {
        struct epoll_event events[EVENT_KINDS];
        int count = epoll_wait(w->epoll, events, EVENT_KINDS, 1000);
        /* The clock is read now, so that slow signing is not taken for idling. */
        double woke = pqz_now_seconds();
        for (int i = 0; i < count; i++) {
            size_t name = events[i].data.u64;
            if (name == EVENT_STOP) return;
            if (name == EVENT_UDP) serve_datagram(w);
            if (name == EVENT_TCP) accept_connection(w);
            if (name < w->capacity) serve_connection(w, name);
        }
        if (woke - swept < 1) continue;
        close_overdue(w, woke);
        swept = woke;
    }
}

typedef struct {
    const pqz_service *service;
    unsigned count;
    server_thread *threads;
} server_threads;

static pqz_status serve_on_thread(void *user, unsigned thread) {
    const server_threads *all = user;
    if (thread >= all->count) return PQZ_OK;
    server_thread *w = &all->threads[thread];
    w->capacity = PQZ_SERVER_CONNECTIONS / all->count;
    for (size_t i = 0; i < w->capacity; i++)
        w->connections[i].fd = -1;
    pqz_answerer_open(&w->answerer, all->service, thread);
    serve_events(w);
    for (size_t i = 0; i < w->capacity; i++)
        hang_up(&w->connections[i]);
    pqz_answerer_close(&w->answerer);
    pqz_buf_free(&w->reply);
    return PQZ_OK;
}

/* Makes a thread's epoll set. With EPOLLEXCLUSIVE, a query wakes only one idle thread. */
static pqz_status prepare(server_thread *w, const pqz_listener *listener, int stop_fd) {
    w->listener = listener;
    w->epoll = epoll_create1(EPOLL_CLOEXEC);
    bool ready = w->epoll >= 0 &&
                 watch(w, EPOLL_CTL_ADD, listener->udp, EPOLLIN | EPOLLEXCLUSIVE, EVENT_UDP) &&
                 watch(w, EPOLL_CTL_ADD, listener->tcp, EPOLLIN | EPOLLEXCLUSIVE, EVENT_TCP) &&
                 (stop_fd < 0 || watch(w, EPOLL_CTL_ADD, stop_fd, EPOLLIN, EVENT_STOP));
    return ready ? PQZ_OK : pqz_fail_errno(PQZ_EFAILED, "watch", "the server's sockets");
}

pqz_status pqz_serve(const pqz_listener *listener, const pqz_service *service, int stop_fd) {
    server_threads all = {service, PQZ_MIN(pqz_threads(), (unsigned)MAX_THREADS), NULL};
    all.threads = pqz_alloc(all.count, sizeof(server_thread));
    pqz_status status = PQZ_OK;
    unsigned prepared = 0;
    while (status == PQZ_OK && prepared < all.count)
        status = prepare(&all.threads[prepared++], listener, stop_fd);
    if (status == PQZ_OK) status = pqz_parallel(serve_on_thread, &all);
    while (prepared--)
        if (all.threads[prepared].epoll >= 0) close(all.threads[prepared].epoll);
    free(all.threads);
    return status;
}
