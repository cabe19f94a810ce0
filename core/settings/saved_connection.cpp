#include "core/settings/saved_connection.h"

#include "core/connection/target_url.h"
#include "core/settings/rules_json.h"

namespace tidemark {

QJsonObject toJson(const SavedConnection& connection) {
    const Target& target = connection.target;
    return {{"url", target.url()},
            {"user", QString::fromStdString(target.user)},
            {"sentinel_user", QString::fromStdString(target.sentinelUser)},
            {"password_command", target.passwordCommand},
            {"password_file", target.passwordFile},
            {"ssh", target.sshHost},
            {"cacert", target.tls.caFile},
            {"cert", target.tls.certificateFile},
            {"key", target.tls.keyFile},
            {"fingerprint", target.tls.fingerprint},
            {"read_only", target.readOnly},
            {"colour", connection.colour},
            {"background", connection.inBackground},
            {"in_keychain", connection.inKeychain}};
}

Result<SavedConnection> connectionFromJson(const QString& name, const QJsonObject& json) {
    if (auto checked = checkFields(json, toJson(SavedConnection())); !checked)
        return error(checked.error());
    const auto text = [&](const char* field) { return json[field].toString(); };
    return parseTarget(text("url"))
        .and_then([&](const Target& target) {
            return withRoute(target, {text("ssh"), text("cacert"), text("cert"), text("key"), text("fingerprint")});
        })
        .transform([&](Target target) {
            target.name = name;
            target.user = text("user").toStdString();
            target.sentinelUser = text("sentinel_user").toStdString();
            target.passwordCommand = text("password_command");
            target.passwordFile = text("password_file");
            target.readOnly = json["read_only"].toBool();
            return SavedConnection{.target = std::move(target),
                                   .colour = text("colour"),
                                   .inKeychain = json["in_keychain"].toBool(),
                                   .inBackground = json["background"].toBool(true)};
        })
        .transform_error([](const QString& sentence) { return sentence.chopped(1); });
}

} // namespace tidemark
