#include "transport/tls/openssl_pipe.hpp"

#include <new>
#include <system_error>

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include "text/text.hpp"

namespace waybill::transport {
namespace {

using State = Transfer::State;

class OpensslPipe final : public TlsPipe {
 public:
  OpensslPipe(SSL_CTX* context, Pipe& inner, const std::string& host)
      : ssl_(SSL_new(context), SSL_free), inner_(&inner), host_(host) {
    BIO* bio = ssl_ ? BIO_new(pipe_method()) : nullptr;
    if (bio == nullptr) throw std::bad_alloc();
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl(), bio, bio);
    host.empty() ? SSL_set_accept_state(ssl()) : become_client();
  }

  Transfer try_handshake() override {
    if (!trouble_.empty()) return {State::failed};
    return attempt([&](std::size_t& /*bytes*/) { return SSL_do_handshake(ssl()); });
  }

  // A server that accepts us sends a session ticket or data; one that does not sends an alert.
  Transfer try_confirm() override {
    if (!certificate_wanted_ || SSL_version(ssl()) < TLS1_3_VERSION) return {};
    char first = 0;
    const Transfer peeked = attempt([&](std::size_t& bytes) { return SSL_peek_ex(ssl(), &first, 1, &bytes); });
    const bool has_ticket = SSL_SESSION_has_ticket(SSL_get_session(ssl())) == 1;
    return peeked.state == State::needs_input && has_ticket ? Transfer{} : peeked;
  }

  Transfer try_goodbye() override {
    if (goodbye_said_ || !trouble_.empty()) return {};
    const Transfer said = attempt([&](std::size_t& /*bytes*/) { return SSL_shutdown(ssl()) < 0 ? -1 : 1; });
    goodbye_said_ = said.state == State::done;
    return said;
  }

  Transfer try_read(std::span<char> room) override {
    return attempt([&](std::size_t& bytes) { return SSL_read_ex(ssl(), room.data(), room.size(), &bytes); });
  }

  Transfer try_write(std::string_view bytes) override {
    return attempt([&](std::size_t& written) { return SSL_write_ex(ssl(), bytes.data(), bytes.size(), &written); });
  }

  [[nodiscard]] std::string trouble() const override { return trouble_; }

 private:
  [[nodiscard]] SSL* ssl() const noexcept { return ssl_.get(); }

  void become_client() {
    SSL_set_connect_state(ssl());
    const auto note_request = [](SSL* /*ssl*/, void* self) {
      static_cast<OpensslPipe*>(self)->certificate_wanted_ = true;
      return 1;
    };
    SSL_set_cert_cb(ssl(), note_request, this);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl()), host_.c_str()) == 1) return;
    SSL_set_hostflags(ssl(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (SSL_set1_host(ssl(), host_.c_str()) != 1 ||
        SSL_ctrl(ssl(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host_.data()) != 1) {
      trouble_ = concat(in_quotes(host_), " cannot be the name in a certificate");
    }
  }

  template <class Call>
  Transfer attempt(Call call) {
    ERR_clear_error();
    inner_state_ = State::done;
    std::size_t bytes = 0;
    const int outcome = call(bytes);
    if (outcome > 0) return {State::done, bytes};
    const int kind = SSL_get_error(ssl(), outcome);
    if (kind == SSL_ERROR_WANT_READ) return {State::needs_input};
    if (kind == SSL_ERROR_WANT_WRITE) return {State::needs_room};
    // Many peers close without TLS's goodbye. A message that this cuts short is caught by its framing.
    if (inner_state_ != State::failed && (kind == SSL_ERROR_ZERO_RETURN || inner_state_ == State::ended)) {
      ERR_clear_error();
      return {State::ended};
    }
    trouble_ = inner_state_ == State::failed ? inner_->trouble() : explain();
    ERR_clear_error();
    return {State::failed};
  }

  [[nodiscard]] std::string explain() const {
    const int reason = ERR_GET_REASON(ERR_peek_error());
    if (reason == SSL_R_CERTIFICATE_VERIFY_FAILED) return explain_certificate();
    std::string words = concat("TLS: ", take_openssl_reason());
    switch (reason) {
      case SSL_R_WRONG_VERSION_NUMBER:
      case SSL_R_HTTP_REQUEST:
      case SSL_R_PACKET_LENGTH_TOO_LONG: return concat(words, "; the peer probably does not use TLS");
      case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
        return concat(words, "; give a client certificate with cert= and key=");
      case SSL_R_TLSV1_ALERT_UNKNOWN_CA: return concat(words, "; the peer does not trust our certificate");
      default: return words;
    }
  }

  [[nodiscard]] std::string explain_certificate() const {
    const long verdict = SSL_get_verify_result(ssl());
    const std::string_view words = X509_verify_cert_error_string(verdict);
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      return concat("the peer's certificate is not for the host ", host_, " (", words,
                    "); server_name= expects another");
    }
    const bool dated = verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID;
    return concat("the peer's certificate is not trusted (", words, ")",
                  dated ? "" : "; ca= names the issuers to trust");
  }

  static int report(BIO* bio, Transfer transfer, std::size_t* bytes) {
    static_cast<OpensslPipe*>(BIO_get_data(bio))->inner_state_ = transfer.state;
    BIO_clear_retry_flags(bio);
    if (transfer.state == State::needs_input) BIO_set_retry_read(bio);
    if (transfer.state == State::needs_room) BIO_set_retry_write(bio);
    *bytes = transfer.bytes;
    return transfer.state == State::done ? 1 : 0;
  }

  // OpenSSL's own socket BIO would raise SIGPIPE.
  static const BIO_METHOD* pipe_method() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "waybill");
      if (made == nullptr) throw std::bad_alloc();
      BIO_meth_set_read_ex(made, [](BIO* bio, char* room, std::size_t size, std::size_t* read) {
        return report(bio, static_cast<OpensslPipe*>(BIO_get_data(bio))->inner_->try_read({room, size}), read);
      });
      BIO_meth_set_write_ex(made, [](BIO* bio, const char* bytes, std::size_t size, std::size_t* written) {
        return report(bio, static_cast<OpensslPipe*>(BIO_get_data(bio))->inner_->try_write({bytes, size}), written);
      });
      BIO_meth_set_ctrl(made, [](BIO* bio, int command, long /*number*/, void* /*pointer*/) -> long {
        const bool ended = static_cast<OpensslPipe*>(BIO_get_data(bio))->inner_state_ == State::ended;
        return command == BIO_CTRL_FLUSH || (command == BIO_CTRL_EOF && ended) ? 1 : 0;
      });
      return made;
    }();
    return method;
  }

  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
  Pipe* inner_;
  std::string host_;
  std::string trouble_;
  State inner_state_ = State::done;
  bool certificate_wanted_ = false;
  bool goodbye_said_ = false;
};

}  // namespace

std::unique_ptr<TlsPipe> make_openssl_pipe(SSL_CTX* context, Pipe& inner, const std::string& host) {
  return std::make_unique<OpensslPipe>(context, inner, host);
}

std::string take_openssl_reason() {
  const unsigned long error = ERR_peek_error();
  ERR_clear_error();
  if (ERR_GET_LIB(error) == ERR_LIB_SYS) return std::generic_category().message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason == nullptr ? "unknown error" : reason;
}

}  // namespace waybill::transport
