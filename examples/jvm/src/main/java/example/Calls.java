package example;

import java.util.Optional;
import java.util.Set;
import ordersaga.ApiClient;
import ordersaga.ApiException;
import ordersaga.model.Problem;
import org.springframework.stereotype.Component;
import tools.jackson.databind.ObjectMapper;

/** Sends a request again, unchanged, while its answer leaves open what has happened. */
@Component
class Calls {
    interface Call<T> {
        T send() throws ApiException;
    }

    private static final int ATTEMPTS = 5;
    private static final Set<String> TEMPORARY = Set.of("request_in_progress", "too_many_requests");

    private final ObjectMapper json;

    Calls(ApiClient client) {
        this.json = client.getObjectMapper();
    }

    <T> T send(Call<T> call) throws ApiException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                return call.send();
            } catch (ApiException error) {
                if (attempt == ATTEMPTS || !isWorthRetrying(error)) {
                    throw error;
                }
                Thread.sleep(1000L * attempt);
            }
        }
    }

    /** Empty if no answer came, or only that of a proxy. */
    Optional<Problem> problemOf(ApiException error) {
        var headers = Optional.ofNullable(error.getResponseHeaders());
        return headers.flatMap(all -> all.firstValue("Content-Type"))
                .filter("application/problem+json"::equals)
                .map(type -> json.readValue(error.getResponseBody(), Problem.class));
    }

    private boolean isWorthRetrying(ApiException error) {
        return problemOf(error)
                .map(problem -> error.getCode() == 503 || TEMPORARY.contains(problem.getCode()))
                .orElse(true);
    }
}
