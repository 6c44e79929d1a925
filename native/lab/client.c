#include "lab/client.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

enum { RECEIVE_BUFFER_BYTES = 1 << 20 };

static const char SERVER[] = "the lab's server";

pqz_status pqz_connect(int type, uint16_t port, int *fd) {
    *fd = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    if (*fd < 0) return pqz_fail_errno(PQZ_EFAILED, "open a socket to", SERVER);
    struct timeval patience = {.tv_sec = PQZ_PATIENCE_SECONDS};
    setsockopt(*fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (type == SOCK_STREAM) /* Close by reset: under load, TIME_WAIT would use up the ports. */
        setsockopt(*fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    else
        setsockopt(*fd, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER_BYTES}, sizeof(int));
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (connect(*fd, (struct sockaddr *)&address, sizeof address) == 0) return PQZ_OK;
    pqz_status status = pqz_fail_errno(PQZ_EFAILED, "connect to", SERVER);
    close(*fd);
    *fd = -1;
    return status;
}

pqz_status pqz_send_message(int fd, bool tcp, pqz_bytes message) {
    uint8_t length[2];
    pqz_set16(length, message.len);
    struct iovec parts[] = {{length, tcp ? sizeof length : 0}, {(void *)message.data, message.len}};
    ssize_t sent = sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    if (sent == (ssize_t)(parts[0].iov_len + message.len)) return PQZ_OK;
    return pqz_fail_errno(PQZ_EFAILED, "send to", SERVER);
}

/* Calls recv again after an interruption. With a timeout set, even stopping and continuing the
 * process interrupts it. */
static ssize_t receive(int fd, uint8_t *into, size_t len) {
    ssize_t got;
    while ((got = recv(fd, into, len, 0)) < 0 && errno == EINTR) {
    }
    if (got < 0 && errno == EAGAIN) errno = ETIMEDOUT;
    return got;
}

static bool receive_all(int fd, uint8_t *into, size_t len) {
    for (size_t have = 0; have < len;) {
        ssize_t got = receive(fd, into + have, len - have);
        if (!got) errno = ECONNRESET;
        if (got <= 0) return false;
        have += (size_t)got;
    }
    return true;
}

pqz_status pqz_receive_message(int fd, bool tcp, pqz_buf *message) {
    message->len = 0;
    uint8_t *into = pqz_buf_room(message, PQZ_MESSAGE_MAX), length[2];
    ssize_t len = -1;
    if (!tcp)
        len = receive(fd, into, PQZ_MESSAGE_MAX);
    else if (receive_all(fd, length, sizeof length) && receive_all(fd, into, pqz_get16(length)))
        len = pqz_get16(length);
    if (len < 0) return pqz_fail_errno(PQZ_EFAILED, "get a response from", SERVER);
    message->len = (size_t)len;
    return PQZ_OK;
}

bool pqz_responds_to(pqz_bytes response, pqz_bytes query) {
    pqz_header ours, theirs;
    pqz_bytes asked, echoed;
    return pqz_take_header(&query, &ours) && pqz_take_question(&query, &asked) &&
           pqz_take_header(&response, &theirs) && theirs.id == ours.id &&
           theirs.flags & PQZ_FLAG_QR && theirs.questions == 1 &&
           pqz_take_question(&response, &echoed) && pqz_bytes_equal(asked, echoed);
}

/* Sends the query and receives a response. Fails on SERVFAIL, or if the response is to another
 * query. */
static pqz_status exchange(int fd, bool tcp, pqz_bytes query, pqz_buf *response) {
    PQZ_TRY(pqz_send_message(fd, tcp, query));
    PQZ_TRY(pqz_receive_message(fd, tcp, response));
    if (pqz_responds_to(pqz_buf_bytes(response), query) &&
        (pqz_get16(response->data + 2) & PQZ_FLAG_RCODE) != PQZ_SERVFAIL)
        return PQZ_OK;
    return pqz_fail(PQZ_EFAILED, "Try the question with pqzone lab serve and dig.",
                    "The lab's server failed to answer.");
}

pqz_status pqz_ask_tcp(uint16_t port, pqz_bytes query, pqz_buf *response) {
    int fd;
    PQZ_TRY(pqz_connect(SOCK_STREAM, port, &fd));
    pqz_status status = exchange(fd, true, query, response);
    close(fd);
    return status;
}

pqz_status pqz_ask(int udp, uint16_t port, pqz_bytes query, pqz_buf *response, bool *used_tcp) {
    PQZ_TRY(exchange(udp, false, query, response));
    *used_tcp = pqz_get16(response->data + 2) & PQZ_FLAG_TC;
    return *used_tcp ? pqz_ask_tcp(port, query, response) : PQZ_OK;
}
