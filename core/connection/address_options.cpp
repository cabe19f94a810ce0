#include "core/connection/address_options.h"

#include "core/base/tr.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

using Part = AddressOptions::Part;

std::optional<Part> partNamed(const QString& word) {
    for (const auto& [part, words] :
         {std::pair<Part, QStringList>{Part::Database, {"db", "database", "dbindex", "defaultdatabase", "virtualhost"}},
          {Part::User, {"user", "username", "authuser"}},
          {Part::Password, {"password", "pass", "auth", "authpass"}},
          {Part::Tls, {"ssl", "tls", "usessl"}},
          {Part::Service, {"sentinelmasterid", "mastername", "servicename"}},
          {Part::SentinelUser, {"sentineluser", "sentinelusername"}},
          {Part::SentinelPassword, {"sentinelpassword"}}})
        if (words.contains(word))
            return part;
    return std::nullopt;
}

/// Whether it only tunes the client that the address was written for, or asks for what Tidemark does anyway.
bool isHarmless(const QString& word, const Bytes& value) {
    static const QRegularExpression tuning(QRegularExpression::anchoredPattern(
        R"(\w*(timeout|keepalive|interval|backoff|buffersize|retry|retries|lifetime|idletime)(ms|millis|seconds)?|)"
        R"(retryon\w+|pool(size|fifo)?|(max|min)(idle|active|total)?(conns|connections)?|(tcp)?nodelay|)"
        R"(reconnect(attempts|delay)|persistent(id)?|lazy(connect)?|abortconnect|abortonconnectfail|allowadmin|)"
        R"((client|connection|library|lib)?name|lib(rary)?version|protocol|family|encoding|charset|decoderesponses|)"
        R"((key|channel)?prefix|namespace|weight|resolvedns|configcheckseconds|version|sslprotocols)"));
    return word.contains(tuning) ||
           (word == "sslcertreqs" && QByteArray::fromStdString(value).toLower().endsWith("required"));
}

/// One spelling for each meaning, so that only a real conflict is one.
Result<Bytes> plainValue(Part part, const Bytes& value) {
    const QString text = QString::fromStdString(value).trimmed().toLower();
    if (part == Part::Database) {
        bool isNumber = false;
        if (const int number = text.toInt(&isNumber); isNumber && number >= 0)
            return std::to_string(number);
        return error(Tr::tr("The database must be a number: write it like redis://127.0.0.1:6379/0."));
    }
    if (part != Part::Tls)
        return value;
    if (QStringList{"true", "1", "yes", "on"}.contains(text))
        return "true";
    if (QStringList{"false", "0", "no", "off"}.contains(text))
        return "false";
    return error(Tr::tr("The address's TLS option is neither true nor false: write ssl=true, or use rediss://."));
}

QString conflictOver(Part part) {
    switch (part) {
    case Part::Database:
        return Tr::tr("The address names two databases: leave one out.");
    case Part::Tls:
        return Tr::tr("The address turns TLS both on and off: leave one out.");
    case Part::Service:
        return Tr::tr("The address names two services: leave one out.");
    case Part::User:
    case Part::SentinelUser:
        return Tr::tr("The address names two users: leave one out.");
    default:
        return Tr::tr("The address has two passwords: leave one out.");
    }
}

} // namespace

void AddressOptions::refuse(const QString& sentence) {
    m_problem = m_problem.value_or(sentence);
}

void AddressOptions::set(Part part, const Bytes& value) {
    if (value.empty())
        return;
    const auto plain = plainValue(part, value);
    if (!plain)
        refuse(plain.error());
    else if (m_parts.emplace(part, *plain).first->second != *plain)
        refuse(conflictOver(part));
}

void AddressOptions::add(const QString& name, const std::optional<Bytes>& value) {
    static const QRegularExpression punctuation(R"([-_.\[\]\s])");
    const QString word = name.toLower().remove(punctuation);
    ++m_added;
    if (const auto part = partNamed(word); part && value) {
        if (part == Part::Database && value->empty())
            refuse(Tr::tr("The address's database is empty: check that the shell variable in it is set."));
        set(*part, *value);
        m_pastPassword = m_pastPassword || part == Part::Password || part == Part::SentinelPassword;
    } else if (!isHarmless(word, value.value_or(""))) {
        // What follows a password may be the rest of it, cut off at a separator that was not escaped.
        const QString which = value && !m_pastPassword ? '"' + printable(name.left(40).toStdString()) + '"'
                                                       : Tr::tr("number %1").arg(m_added);
        refuse(Tr::tr("The address's option %1 is unknown here, and could choose another server, database, login or "
                      "TLS setting: leave it out, and give certificates by their own options.")
                   .arg(which));
    }
}

Result<Target> AddressOptions::appliedTo(Target target) const {
    if (m_problem)
        return error(*m_problem);
    const auto value = [this](Part part) { return has(part) ? m_parts.at(part) : Bytes(); };
    target.database = QByteArray::fromStdString(value(Part::Database)).toInt();
    target.user = value(Part::User);
    target.password = value(Part::Password);
    target.tls.enabled = value(Part::Tls) == "true";
    target.service = QString::fromStdString(value(Part::Service));
    target.sentinelUser = value(Part::SentinelUser);
    target.sentinelPassword = value(Part::SentinelPassword);
    if (target.sentinels.empty() && has(Part::Service))
        return error(
            Tr::tr("Only Sentinels know a service: write the address like redis+sentinel://host:26379/service."));
    if (!target.sentinels.empty() && (!has(Part::Service) || target.service.contains('/')))
        return error(Tr::tr("The URL names no service: write it like redis+sentinel://host:26379/service."));
    return target;
}

} // namespace tidemark
